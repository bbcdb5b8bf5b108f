"""What many requests and replies have in common."""

from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Annotated, Any, Self

from django.db.models import QuerySet
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from courseware.assessments.windows import Window
from courseware.exact import rounded
from courseware.gradebook.cells import Cell, State
from courseware.jobs.models import Job
from courseware.prepared import MAX_ID

MAX_PAGE = 200  # items


def _two_places(value: Fraction | Decimal | float) -> float:
    return float(rounded(Fraction(value)))


Id = Annotated[int, Field(ge=1, le=MAX_ID)]
Slug = Annotated[str, Field(pattern=r"^[-a-zA-Z0-9_]+$", max_length=80)]
Points = Annotated[float, BeforeValidator(_two_places)]  # as on every page and in every export


def one_of(states: type[Enum]) -> Any:
    """Spelt out in place: the OpenAPI document can't hold two shapes that are both called State."""
    return Field(json_schema_extra={"enum": [state.value for state in states]})


class Sent(BaseModel):
    """A misspelt name is refused, since ignoring it would do something else than was meant."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Reply(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    @classmethod
    def of(cls, source: object = None, /, **given: Any) -> Self:
        """The fields that are not given are read from `source`."""
        names = cls.model_fields.keys() - given.keys() if source is not None else ()
        return cls.model_validate(given | {name: getattr(source, name) for name in names})


class Page[T](Reply):
    items: list[T]
    count: int = Field(description="Of the items on all pages.")
    next_page: int | None


class Paging(BaseModel):
    page: int = Field(1, ge=1, le=1_000_000)
    size: int = Field(50, ge=1, le=MAX_PAGE, description="Items on a page.")

    def cut[T](self, rows: Sequence[T] | QuerySet[Any, T]) -> tuple[list[T], dict[str, Any]]:
        """This page's rows, and the other fields of a Page."""
        count, end = (
            rows.count() if isinstance(rows, QuerySet) else len(rows),
            self.page * self.size,
        )
        rest = {"count": count, "next_page": self.page + 1 if end < count else None}
        return list(rows[end - self.size : end]), rest

    def of[T](
        self, rows: Sequence[Any] | QuerySet[Any, Any], shape: type[T], draw: Callable[[Any], T]
    ) -> Page[T]:
        here, rest = self.cut(rows)
        return Page[shape].of(items=list(map(draw, here)), **rest)  # type: ignore[valid-type]


class Mark(Reply):
    state: str = one_of(State)
    earned: Points | None = Field(description="Null unless the state is `marked`.")
    possible: Points
    provisional: bool = Field(description="It rests on public rows, and private rows decide.")
    late: bool
    typed: bool = Field(description="Staff set it.")


def mark_of(cell: Cell) -> Mark:
    return Mark.of(cell, earned=cell.mark)


class LateWindow(Reply):
    until: datetime
    penalty: float = Field(description="The share of the mark that is lost.")


class Times(Reply):
    """The caller's own, with any extension or extra time."""

    opens: datetime | None
    closes: datetime | None
    late: list[LateWindow]
    limits: list[float] = Field(description="Seconds for each section. Empty when untimed.")


def times_of(window: Window) -> Times:
    return Times.of(window, late=[LateWindow(until=at, penalty=float(x)) for at, x in window.late])


class Progress(Reply):
    """Of the job that does the work."""

    state: str = one_of(Job.State)
    progress: float = Field(description="From 0 to 1.")
