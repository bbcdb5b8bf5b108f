"""An assessment, as its file in a course folder declares it."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

Purpose = Literal["practice", "homework", "exam", "project"]
Release = Literal["handed_in", "closed", "manual"]
Points = Annotated[Decimal, Field(ge=0, le=10_000, decimal_places=4)]
Share = Annotated[Decimal, Field(ge=0, le=1, decimal_places=4)]
Count = Annotated[int, Field(ge=1, le=10_000)]


class Declared(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Item(Declared):
    """One question, a draw from topics, one model task, or one criterion of a project."""

    question: str | None = None
    topics: tuple[str, ...] = ()
    count: int = Field(default=1, ge=1, le=200)
    task: str | None = None
    criterion: str | None = Field(default=None, max_length=200)
    individual: bool = False  # the criterion is marked for each member of a team
    points: Points = Decimal(1)  # for each question drawn
    section: int = Field(default=1, ge=1, le=20)

    @model_validator(mode="after")
    def _names_one_source(self) -> Self:
        if sum(map(bool, (self.question, self.topics, self.task, self.criterion))) != 1:
            raise ValueError("give exactly one of question, topics, task and criterion")
        if self.count > 1 and not self.topics:
            raise ValueError("count goes with topics")
        return self


class LateStep(Declared):
    """Work that comes up to `days` after the closing time loses this share of its mark."""

    days: int = Field(ge=1, le=365)
    penalty: Share


class Section(Declared):
    """A stretch of an attempt with its own time. Once it is left, it can't be reopened."""

    title: str = Field(min_length=1, max_length=200)
    minutes: Count


class Policy(Declared):
    """The rules of an assessment. None leaves a limit off, or a release to the purpose's rule."""

    opens: AwareDatetime | None = None
    closes: AwareDatetime | None = None
    minutes: Count | None = None
    sections: tuple[Section, ...] = Field(default=(), max_length=20)
    access_code: str = Field(default="", max_length=40)
    attempts: Count | None = None  # at the questions
    counts: Literal["best", "latest"] = "best"
    wrong_penalty: Share = Decimal(0)  # of a question's points, for an answer that earns nothing
    late: tuple[LateStep, ...] = Field(default=(), max_length=20)
    team_size: int = Field(default=1, ge=1, le=20)  # the most that may share work
    leaderboard: Literal["off", "aliases", "names"] = "off"  # for each model task
    ladder: bool = False  # a public score is shown only when it clearly beats the entrant's best
    submissions: Count | None = None  # for each task, in all
    submissions_a_day: Count | None = 10
    submissions_a_minute: Count = 6  # checks count too
    release_marks: Release | None = None
    release_keys: Release | None = None
    release_solutions: Release | None = None

    @model_validator(mode="after")
    def _times_agree(self) -> Self:
        if self.opens and self.closes and self.closes <= self.opens:
            raise ValueError("the closing time must come after the opening time")
        if any(at and not 2000 <= at.year < 2200 for at in (self.opens, self.closes)):
            raise ValueError("give a year from 2000 to 2199")
        if self.minutes and self.sections:
            raise ValueError("give minutes for the whole or for each section, not both")
        return self


class Assessment(Policy):
    slug: str
    title: str = Field(min_length=1, max_length=200)
    purpose: Purpose = "homework"
    unit: str | None = None
    instructions: str = ""
    published: bool = False
    items: tuple[Item, ...] = Field(min_length=1, max_length=200)

    @model_validator(mode="after")
    def _sections_exist(self) -> Self:
        if max(item.section for item in self.items) > max(1, len(self.sections)):
            raise ValueError("an item names a section that is not declared")
        return self

    @model_validator(mode="after")
    def _criteria_suit_purpose(self) -> Self:
        if any(bool(item.criterion) != (self.purpose == "project") for item in self.items):
            raise ValueError("a project's items are all criteria, and no other assessment has any")
        return self
