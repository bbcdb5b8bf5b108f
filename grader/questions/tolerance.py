"""How close to its key a number must be."""

from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from grader.questions.base import Declared, Real
from grader.questions.numbers import shown, value_of, with_unit
from grader.questions.quoting import literal

# Just over half a step, so that a key on the boundary may be rounded either way.
_HALF_STEP = Fraction(51, 100)
_FLOAT_NOISE = Fraction(1, 10**9)
_LAST_DIGITS = Fraction(1, 10**14)  # of a key, where 0.1 + 0.2 and 1/3 are not exact
_WIDE = Context(prec=700)


def written(number: float) -> Fraction:
    """The decimal that a float is written as: 1/10 for 0.1."""
    return Fraction(Decimal(repr(number)))


class Tolerance(Declared):
    decimals: Annotated[int, Field(strict=True, ge=0, le=12)] | None = None
    figures: Annotated[int, Field(strict=True, ge=1, le=12)] | None = None
    absolute: Annotated[Real, Field(ge=0)] | None = None
    relative: Annotated[Real, Field(ge=0, lt=1)] | None = None
    unit: Annotated[str, StringConstraints(strict=True, max_length=40)] = ""

    @model_validator(mode="after")
    def _one_precision(self) -> Self:
        if self.decimals is not None and self.figures is not None:
            raise ValueError("give decimals or figures, not both")
        return self

    @property
    def whole(self) -> bool:
        return (self.decimals, self.figures, self.absolute, self.relative) == (None,) * 4

    def require_reachable(self, key: float) -> None:
        if self.whole and abs(key - round(key)) >= _FLOAT_NOISE:
            raise ValueError(
                f"{key} is not a whole number, so give decimals, figures, absolute or relative"
            )

    def accepts(self, value: Fraction | None, key: float) -> bool:
        if value is None:
            return False
        target = written(key)
        distance = abs(value - target)
        if self.whole:
            return distance < _FLOAT_NOISE
        places = self.places(key)
        if places is not None and distance < _HALF_STEP / Fraction(10) ** places:
            return True
        allowed = max(written(self.absolute or 0), written(self.relative or 0) * abs(target))
        return distance <= allowed + (0 if target.denominator == 1 else abs(target) * _LAST_DIGITS)

    def places(self, number: float) -> int | None:
        """The decimal places that are asked for in a number of this size."""
        if self.figures is not None:
            return self.figures - 1 - (Decimal(repr(number)).adjusted() if number else 0)
        return 0 if self.whole else self.decimals

    def rounded(self, number: float, rounding: str = ROUND_HALF_UP) -> str:
        """A number as a careful student would type it."""
        places = self.places(number)
        if places is None:
            short = f"{number:.6g}"
            return short if self.accepts(Fraction(short), number) else repr(number)
        step = Decimal(1).scaleb(-places)
        near = _WIDE.plus(Decimal(repr(number)).quantize(step, rounding, _WIDE))
        return f"{near:f}" if abs(near.adjusted()) < 30 else f"{_WIDE.normalize(near):e}"

    def spellings(self, number: float) -> tuple[str, str, str]:
        """A number in full, and rounded with a half going up and down."""
        return repr(number), self.rounded(number), self.rounded(number, ROUND_HALF_DOWN)

    def matches(self, value: Fraction | None, mistake: float) -> bool:
        """Where whole numbers are asked for, a mistake may come rounded or not."""
        return self.accepts(value, mistake) or (
            self.whole and value is not None and abs(value - written(mistake)) <= Fraction(1, 2)
        )

    def precision(self) -> str:
        if self.figures is not None:
            return f"to {self.figures} significant figure{'s' * (self.figures != 1)}"
        if self.decimals:
            return f"to {self.decimals} decimal place{'s' * (self.decimals != 1)}"
        if self.decimals == 0:
            return "to the nearest whole number"
        if self.relative:
            return f"to within {shown(written(self.relative) * 100)}%"
        if self.absolute:
            return f"to within {with_unit(shown(written(self.absolute)), self.unit)}"
        return "as a whole number" if self.whole else "exactly"

    def number_words(self, typed: str) -> str:
        value = value_of(typed, self.unit)
        return literal(typed if value is None else with_unit(shown(value), self.unit))

    def key_words(self, key: float) -> str:
        return literal(with_unit(self.rounded(key), self.unit))
