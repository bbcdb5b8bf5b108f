"""How large an answer and a variant may be. Lengths are in characters."""

MAX_NUMBER = 100
MAX_TEXT = 500
MAX_ESSAY = 20_000

MAX_PARTS = 20
MAX_ENTRIES = 50  # options, pairs, items, alternatives or mistakes of one part
MAX_SIDE = 12  # rows, or columns, of a table
MAX_FIELDS = 200  # of one variant
MAX_LABEL = 300  # plain text
MAX_MARKDOWN = 2_000_000  # room for an image inside it

MAX_ANSWER = MAX_PARTS * MAX_ESSAY  # in all of an answer's fields, a line end counting as one
