"""Numbers as people type them, read exactly.

A number is a decimal, with an optional power of ten, or a fraction of two decimals, or a mixed
number; any of them may be a percentage. A lone point is the decimal mark. So is a lone comma,
unless it could as well separate thousands, as in 1,250: that is refused, never guessed.
"""

import re
import unicodedata
from decimal import Context, Decimal
from fractions import Fraction

from grader.questions.limits import MAX_NUMBER

_MAX_POWER = 400  # beyond any float
_SIGNS = str.maketrans(
    dict.fromkeys("−‐‑‒–—﹣", "-")
    | dict.fromkeys("⁄∕÷", "/")
    | dict.fromkeys("×·⋅", "*")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", "")
    | {"’": "'", "٫": ".", "٬": "'", "٪": "%"}
)
_PLAIN = re.compile(r"-?\d+(\.\d+)?", re.ASCII)
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_RAISED = re.compile("[⁻⁺]?[⁰¹²³⁴-⁹]+")
_STRAY_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_MIXED = re.compile(r"(\d+) (\d{1,2})/(\d+)")
_POWER = re.compile(r"(.+?)(?:e|[x*]10(?:\^|\*\*))([-+]?\d+|\([-+]?\d+\))")
_DECIMAL = re.compile(r"\d+[.,]?\d*|[.,]\d+")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2},\d{3}")
_GROUPED = re.compile(r"([1-9]\d{0,2}([ ',.])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?")


class Unreadable(ValueError):
    """Its message tells the student what to type instead."""

    def __init__(self, message: str = "Type one number, such as 0.667, 2/3 or 66.7%.") -> None:
        super().__init__(message)


def parse(typed: str, unit: str = "") -> Fraction:
    if len(typed) > MAX_NUMBER:
        raise Unreadable(f"A number can have up to {MAX_NUMBER} characters.")
    if _PLAIN.fullmatch(typed):
        return Fraction(typed)
    text = _tidied(typed).lstrip("=≈~").strip()
    text = _STRAY_SPACE.sub("", _without(text, _tidied(unit)))
    if text.endswith("%"):
        if unit:
            raise Unreadable(f"Give this number in {unit}, not as a percentage.")
        return _signed(text[:-1]) / 100
    return _signed(text)


def value_of(typed: str, unit: str = "") -> Fraction | None:
    try:
        return parse(typed, unit)
    except Unreadable:
        return None


def shown(value: Fraction) -> str:
    """In full when it ends, else to six decimal places or six figures, whichever is more."""
    if value.denominator == 1 and abs(value.numerator) < 10**21:
        return str(value.numerator)
    ends = pow(10, 2 * _MAX_POWER, value.denominator) == 0
    whole = abs(value.numerator) // value.denominator
    context = Context(prec=MAX_NUMBER if ends else min(6 + (len(str(whole)) if whole else 0), 21))
    number = context.divide(Decimal(value.numerator), Decimal(value.denominator))
    return format(context.normalize(number), "f" if -10 < number.adjusted() < 21 else "e")


def with_unit(number: str, unit: str) -> str:
    return f"{number}{'' if unit in ('', '%') else ' '}{unit}"


def _tidied(text: str) -> str:
    if not text.isascii():
        # Left to NFKC, 1½ would become 11/2 and 10² would become 102.
        text = _RAISED.sub(r"^\g<0>", _VULGAR.sub(r" \g<0>", text))
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    return " ".join(text.lower().split())


def _without(text: str, unit: str) -> str:
    if not unit:
        return text
    if text.startswith("-" + unit):
        return "-" + text.removeprefix("-" + unit)
    return text.removesuffix(unit) if text.endswith(unit) else text.removeprefix(unit)


def _signed(text: str) -> Fraction:
    if text.startswith("-"):
        return -_unsigned(text[1:])
    return _unsigned(text.removeprefix("+"))


def _unsigned(text: str) -> Fraction:
    if mixed := _MIXED.fullmatch(text):
        whole, top, bottom = map(int, mixed.groups())
        if top >= bottom:
            raise Unreadable
        return whole + Fraction(top, bottom)
    above, slash, below = text.partition("/")
    if not slash:
        return _scaled(text)
    if " " in above:
        raise Unreadable("Type the top of a fraction without spaces.")
    divisor = -_decimal(below[1:]) if below.startswith("-") else _decimal(below)
    if not divisor:
        raise Unreadable("A fraction can't have 0 below the line.")
    return _decimal(above) / divisor


def _scaled(text: str) -> Fraction:
    found = _POWER.fullmatch("1*" + text if text.startswith("10^") else text)
    if not found:
        return _decimal(text)
    power = int(found[2].strip("()"))
    if abs(power) > _MAX_POWER:
        raise Unreadable(f"The power of ten can be from -{_MAX_POWER} to {_MAX_POWER}.")
    return _decimal(found[1]) * Fraction(10) ** power


def _decimal(text: str) -> Fraction:
    if _AMBIGUOUS.fullmatch(text):
        thousands, point = text.replace(",", ""), text.replace(",", ".")
        raise Unreadable(f"{text} could be {thousands} or {point}. Type the one you mean.")
    if _DECIMAL.fullmatch(text):
        return Fraction(text.replace(",", "."))
    if grouped := _GROUPED.fullmatch(text):
        return Fraction(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    raise Unreadable
