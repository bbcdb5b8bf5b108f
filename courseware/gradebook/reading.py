"""A mark as staff type it, or as a spreadsheet holds it."""

import re
from fractions import Fraction

from courseware.exact import rounded
from courseware.gradebook.cells import State
from courseware.gradebook.typed import Value
from grader.questions import numbers
from grader.questions.limits import MAX_NUMBER

PLACES = 6  # beyond them lies a spreadsheet's noise, as in 7.300000000000001
WORDS: dict[str, Value] = {
    "ex": State.EXCUSED,
    "excused": State.EXCUSED,
    "m": State.MISSING,
    "missing": State.MISSING,
    "absent": State.MISSING,
}
_THOUSANDS = re.compile(r"\+?([1-9]\d{0,2})([.,])(\d{3})")


class Unusable(ValueError):
    """Its message says what to write instead."""


def text_of(value: Value | None) -> str:
    return f"{rounded(value, PLACES):f}" if isinstance(value, Fraction) else str(value or "")


def _number(text: str, possible: Fraction) -> Fraction:
    if found := _THOUSANDS.fullmatch(text):
        whole, separator, rest = found.groups()
        if separator == "," or int(whole + rest) <= possible:
            raise Unusable(
                f"{text} could be a decimal or {whole}{rest}. Write {text}0 or {whole}{rest}."
            )
    top, slash, bottom = text.partition("/")
    if slash:
        if numbers.parse(bottom) != possible:
            raise Unusable(f"{text} is not out of {text_of(possible)}. Write the points alone.")
        return _number(top.strip(), possible)
    return numbers.parse(text) * (possible if text.endswith(("%", "％", "٪")) else 1)


def read(text: str, possible: Fraction) -> Value | None:
    """Points, a percentage of the column's points, or a word. Nothing gives None."""
    text = text.strip()
    if not text or text.casefold() in WORDS:
        return WORDS.get(text.casefold())
    if len(text) > MAX_NUMBER:
        raise Unusable(f"A mark has at most {MAX_NUMBER} characters.")
    try:
        points = _number(text, possible)
    except numbers.Unreadable as error:
        raise Unusable(f"“{text}” is no mark. Write points, “excused” or “missing”.") from error
    near = -1 < points < possible + 1
    if not near or not 0 <= (points := Fraction(rounded(points, PLACES))) <= possible:
        raise Unusable(f"{text} is not between 0 and {text_of(possible)}.")
    return points
