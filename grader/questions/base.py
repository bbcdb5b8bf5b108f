"""What every kind of question declares, and the verbs it answers to.

A kind is a frozen model whose fields are the keys that an author writes. Its verbs deal in
`Typed`: the text of its section's fields, in the order of the page.
"""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from grader.questions.contract import Criterion, Section, SectionMarking
from grader.questions.layout import Layout
from grader.questions.limits import MAX_ENTRIES, MAX_LABEL, MAX_MARKDOWN
from grader.questions.quoting import literal

Typed = tuple[str, ...]
Values = Mapping[str, float]  # the student's numbers so far: "p", or "counts[0][1]" for a cell

Prose = Annotated[str, StringConstraints(strict=True, max_length=MAX_MARKDOWN)]
Markdown = Annotated[Prose, StringConstraints(min_length=1)]
Label = Annotated[str, StringConstraints(strict=True, min_length=1, max_length=MAX_LABEL)]
Real = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Flag = Annotated[bool, Field(strict=True)]
Scoring = Literal["partial", "all"]

NONE, FULL = Fraction(0), Fraction(1)


class Declared(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, defer_build=True
    )


class Mistake[Key](Declared):
    """A usual wrong answer, written as a table or as [name, answer, feedback]."""

    name: Label
    answer: Key
    feedback: Prose = ""

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, data: Any) -> Any:
        if not isinstance(data, list | tuple):
            return data
        if len(data) not in (2, 3):
            raise ValueError("a mistake is [name, answer, feedback]")
        return dict(zip(("name", "answer", "feedback"), data, strict=False))


class Variant(Declared):
    kind: str
    prompt: Markdown
    explanation: Prose = ""

    @abstractmethod
    def sections(self) -> tuple[Variant, ...]:
        """What stands behind each section of the form. One that is no `Part` is a stem."""


class Part(Variant):
    """A question that takes one section of a form, alone or after a stem."""

    name: Annotated[str, StringConstraints(pattern=r"^([A-Za-z][A-Za-z0-9_]{0,39})?$")] = ""
    weight: Annotated[Real, Field(ge=0, le=1000)] = 1.0
    also: tuple[Markdown, ...] = Field(
        (), max_length=MAX_ENTRIES
    )  # other right answers, in `words`

    def sections(self) -> tuple[Variant, ...]:
        return (self,)

    @abstractmethod
    def section(self, layout: Layout) -> Section: ...

    @abstractmethod
    def judge(self, layout: Layout, typed: Typed, earlier: Values) -> SectionMarking:
        """The credit for an answer that is not blank. It never raises."""

    @abstractmethod
    def right(self, layout: Layout) -> Typed:
        """An answer that earns full credit."""

    @abstractmethod
    def words(self, layout: Layout, typed: Typed) -> str:
        """An answer as Markdown that is the same under any shuffle."""

    def key(self, layout: Layout) -> str:
        return "\n\nAlso accepted:\n\n".join([self.words(layout, self.right(layout)), *self.also])

    def mistaken(self, layout: Layout) -> Iterator[tuple[str, Typed]]:
        """The name of each declared mistake, with each way a student who makes it would answer."""
        return iter(())

    def values(self, typed: Typed) -> Values:
        """The numbers in an answer that a later part may follow from."""
        return {}

    def key_values(self) -> Values:
        """The same for the key, unrounded."""
        return {}

    def clash(self, typed: Typed) -> dict[int, str]:
        """What is wrong with fields that are each readable alone, by their place."""
        return {}

    def pinned(self) -> tuple[str, ...]:
        """The options that keep their place under every shuffle, in order."""
        return ()

    def criteria(self) -> tuple[Criterion, ...]:
        return ()


def exact(share: float) -> Fraction:
    """The fraction that an author means by a decimal: 1/3 for 0.3333333."""
    return Fraction(share).limit_denominator(10_000)


def counted(right: int, total: int, scoring: Scoring) -> SectionMarking:
    """Equal credit for each entry, or all or nothing."""
    if right == total:
        return SectionMarking(FULL)
    credit = NONE if scoring == "all" else Fraction(right, total)
    return SectionMarking(credit, f"You have {right} of {total} right.")


def made(credit: Fraction, mistakes: list[Mistake[Any]]) -> SectionMarking:
    """Names every declared mistake that gives this answer, since any may be the one made."""
    told = (f"**{capital(literal(each.name))}.** {each.feedback}".strip() for each in mistakes)
    names = tuple(dict.fromkeys(each.name for each in mistakes))
    return SectionMarking(credit, "\n\nOr: ".join(dict.fromkeys(told)), names)


def capital(name: str) -> str:
    """Starts a sentence with a name, unless it begins with a symbol such as n or k-means."""
    first = name.split()[0]
    return name[0].upper() + name[1:] if first.isalpha() and len(first) > 1 else name
