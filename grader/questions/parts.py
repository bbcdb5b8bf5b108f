"""Several parts on one stem."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from grader.questions import formula
from grader.questions.base import Variant, exact
from grader.questions.kinds import AnyPart
from grader.questions.kinds.number import Number
from grader.questions.layout import Layout
from grader.questions.limits import MAX_FIELDS, MAX_PARTS
from grader.questions.tolerance import written


class Parts(Variant):
    kind: Literal["parts"]
    parts: tuple[Annotated[AnyPart, Field(discriminator="kind")], ...] = Field(
        min_length=1, max_length=MAX_PARTS
    )

    def sections(self) -> tuple[Variant, ...]:
        return (self, *self.parts)

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        names = [part.name for part in self.parts if part.name]
        if len(set(names)) < len(names):
            raise ValueError("two parts have the same name")
        if not any(exact(part.weight) for part in self.parts):
            raise ValueError("at least one part needs a weight above 0")
        if sum(len(part.section(Layout(0, 0)).fields) for part in self.parts) > MAX_FIELDS:
            raise ValueError(f"a question can have up to {MAX_FIELDS} fields")
        return self

    @model_validator(mode="after")
    def _formulas_give_their_keys(self) -> Self:
        keys: dict[str, float] = {}
        for number, part in enumerate(self.parts, 1):
            if isinstance(part, Number) and part.follow:
                try:
                    _check_follow(part, keys)
                except ValueError as error:
                    raise ValueError(f"follow of part {number}: {error}") from None
            keys.update(part.key_values() if part.name else {})
        return self


def _check_follow(part: Number, keys: dict[str, float]) -> None:
    if unknown := formula.names(part.follow) - keys.keys():
        raise ValueError(f"{min(unknown)} is not an earlier number, or a cell of an earlier table")
    value = formula.evaluate(part.follow, keys)
    if value is None or not part.is_key(written(value)):
        gives = "no value" if value is None else value
        raise ValueError(f"it gives {gives} from the earlier keys, but the key is {part.answer}")
