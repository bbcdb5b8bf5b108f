"""Other people's text, made safe to print."""

import sys


def printable(text: str, keep: str = "") -> str:
    """With escape sequences spelt out, and all that the terminal can't encode, except `keep`."""
    encoding = sys.stdout.encoding or "utf-8"
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    return "".join(c if c.isprintable() or c in keep else repr(c)[1:-1] for c in text)
