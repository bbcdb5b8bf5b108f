"""A fingerprint of what was handed in, which a student can quote in a dispute."""

from hashlib import sha256


def receipt_for(*handed_in: object) -> str:
    text = sha256(repr(handed_in).encode()).hexdigest().upper()
    return "-".join(text[start : start + 4] for start in (0, 4, 8))
