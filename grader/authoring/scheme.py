"""How a course's marks add up, as the `[scheme]` table of course.toml declares it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from grader.authoring.assessment import Declared, Points

MAX_CATEGORIES = 20
MAX_LABELS = 30

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Positive = Annotated[Decimal, Field(gt=0, le=10_000, decimal_places=4)]
Slugs = Annotated[tuple[str, ...], Field(max_length=1000)]
Graded = Literal["homework", "exam", "project"]
Rounding = Literal["nearest", "up", "down"]


def _refuse_repeats(names: Iterable[object], message: str) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(message.format(repeated[0]))


class Category(Declared):
    """With neither points nor a weight, it is worth the points of the work in it."""

    title: Name
    assessments: Slugs = ()
    purposes: tuple[Graded, ...] = ()  # takes in all such work that the scheme does not name
    points: Positive | None = None
    weight: Positive | None = None
    equal: bool = False  # each piece of work counts the same, whatever its points
    drop_lowest: int = Field(default=0, ge=0, le=100)
    bonus: bool = False  # it adds to the total, and not to the total's maximum
    cap: Positive | None = None
    pass_at: Positive | None = None

    @model_validator(mode="after")
    def _worth_is_clear(self) -> Self:
        if self.points and self.weight:
            raise ValueError("give a category points or a weight, not both")
        if self.bonus and self.weight:
            raise ValueError("give a bonus points or a cap, not a weight")
        if self.bonus and self.pass_at:
            raise ValueError("a bonus is optional, so it can't have a pass threshold")
        if (self.pass_at or 0) > min(filter(None, (self.points, self.cap)), default=10_000):
            raise ValueError("the pass threshold is more than the category can give")
        return self


class Label(Declared):
    at: Points  # the lowest mark that earns it
    label: Name


class Scheme(Declared):
    categories: tuple[Category, ...] = Field(default=(), max_length=MAX_CATEGORIES)
    uncounted: Slugs = ()  # graded work that is left out on purpose
    out_of: Positive = Decimal(100)  # what weights share out
    round_to: Annotated[Decimal, Field(gt=0, le=100, decimal_places=2)] = Decimal("0.01")
    rounding: Rounding = "nearest"
    cap: Annotated[Decimal, Field(gt=0, le=10_000, decimal_places=2)] | None = None
    pass_at: Positive | None = None
    labels: tuple[Label, ...] = Field(default=(), max_length=MAX_LABELS)
    fail_label: Name = "Fail"

    @property
    def named(self) -> list[str]:
        return [*(slug for each in self.categories for slug in each.assessments), *self.uncounted]

    @model_validator(mode="after")
    def _nothing_twice(self) -> Self:
        titles = (each.title.casefold() for each in self.categories)
        purposes = (purpose for each in self.categories for purpose in each.purposes)
        _refuse_repeats(titles, 'two categories are called "{}"')
        _refuse_repeats(self.named, 'the assessment "{}" is listed twice')
        _refuse_repeats(purposes, 'two categories take in the purpose "{}"')
        _refuse_repeats((each.at for each in self.labels), "two labels start at {}")
        return self

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        required = [each for each in self.categories if not each.bonus]
        if self.categories and not required:
            raise ValueError("at least one category must not be a bonus")
        if len({each.weight is None for each in required}) > 1:
            raise ValueError("give every category but the bonuses a weight, or none of them")
        if self.pass_at and self.cap and self.pass_at > self.cap:
            raise ValueError("the pass threshold is above the cap, so nobody could pass")
        return self

    def as_json(self) -> dict[str, Any]:
        """The one form in which a scheme is stored, compared and written as TOML."""
        stored: dict[str, Any] = plain(self.model_dump(exclude_defaults=True))
        return stored

    def within(self, slugs: Collection[str]) -> Self:
        """Without the names of assessments that are gone."""

        def kept(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(name for name in names if name in slugs)

        categories = tuple(
            each.model_copy(update={"assessments": kept(each.assessments)})
            for each in self.categories
        )
        return self.model_copy(update={"categories": categories, "uncounted": kept(self.uncounted)})

    def unknown(self, slugs: Collection[str]) -> Iterator[tuple[str, str]]:
        """Each key that names none of these assessments, and why."""
        lists = {
            f"categories[{number}].assessments": each.assessments
            for number, each in enumerate(self.categories, 1)
        }
        for key, names in (lists | {"uncounted": self.uncounted}).items():
            for name in names:
                if name not in slugs:
                    yield f"scheme.{key}", f'the course has no graded assessment "{name}"'


def plain(value: Any) -> Any:
    """A dumped declaration in the types that both TOML and JSON have."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return value
