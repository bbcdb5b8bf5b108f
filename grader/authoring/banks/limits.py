"""How large a bank may be."""

from grader.authoring.banks.bank import BankError

MB = 1024**2

MAX_BYTES = 256 * MB  # the file; what is unpacked from an archive; the images, counting each use
MAX_QUESTIONS = 100_000
MAX_LINES = 2_000_000  # of GIFT or Aiken
MAX_ARCHIVE_ENTRIES = 20_000
MAX_TAGS = 20_000_000  # of XML, opening and closing
MAX_ELEMENTS = 200_000  # of one question, with all that stands outside questions
MAX_DEPTH = 100  # of XML or HTML
MAX_CATEGORY = 1_000  # characters in a category's path

MAX_SOURCE = 4 * MB  # characters in one text, or in one GIFT question
MAX_HTML_TAGS = 20_000  # in one text
MAX_ANSWERS = 500  # answers, rules or blanks in one question, before any is merged
MAX_QUESTION_IMAGES = 8 * MB


def require_within(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BankError(f"it has more than {limit:,} {what}; split it into smaller banks")
