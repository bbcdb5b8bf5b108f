"""Bytes to text, for every file that people hand in: tables, code and question banks."""

import chardet


class NotText(ValueError):
    """The bytes are in no encoding of text."""


def decode(content: bytes, errors: str = "strict") -> str:
    """Raises NotText, or UnicodeError for a file that mixes encodings."""
    found = chardet.detect(content, max_bytes=len(content) or 1, prefer_superset=True)
    if found["encoding"] is None:
        raise NotText
    return content.decode(found["encoding"], errors)
