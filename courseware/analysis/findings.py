"""The values that a summary stores. Shares run from 0 to 1, and None means undefined."""

from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter


@dataclass(frozen=True)
class Distribution:
    count: int
    mean: float
    median: float
    deviation: float | None
    bins: tuple[int, ...]  # by tenths of the points; the last holds full marks too


@dataclass(frozen=True)
class Reliability:
    places: int  # on the paper
    alpha: float
    error: float  # the standard error, as a share of those places' points


@dataclass(frozen=True)
class Choice:
    label: str  # Markdown
    right: bool
    count: int
    strong: int  # how many of those are in the strongest third


@dataclass(frozen=True)
class Doubt:
    """Why a key is probably wrong."""

    strong: int
    missed: int  # of those
    instead: str = ""  # the answer that most of them gave, as Markdown
    agreed: int = 0


@dataclass(frozen=True)
class PartFindings:
    number: int  # 0 in a question of one part
    answered: int
    choices: tuple[Choice, ...]
    doubt: Doubt | None


@dataclass(frozen=True)
class QuestionFindings:
    slug: str
    opening: str
    dealt: int
    blank: int
    facility: float
    discrimination: float | None
    parts: tuple[PartFindings, ...]

    @property
    def doubted(self) -> bool:
        return any(part.doubt for part in self.parts)


@dataclass(frozen=True)
class AssessmentFindings:
    students: int
    distribution: Distribution | None
    attempts: int  # that the questions' figures rest on
    drawn: bool  # students had different questions
    reliability: Reliability | None
    questions: tuple[QuestionFindings, ...]  # the doubted first, and then the hardest


@dataclass(frozen=True)
class Mistake:
    name: str
    topic: str  # its title
    question: str  # the slug of the one where it was made most
    students: int
    times: int


@dataclass(frozen=True)
class Topic:
    title: str
    unit: str  # its slug
    unit_title: str
    students: int  # who have tried it
    mastery: float  # their mean
    credit: float  # the mean of their mean credits


@dataclass(frozen=True)
class Lag:
    student: int
    missed: int
    average: float | None
    reasons: tuple[Literal["missing", "low", "falling"], ...]


@dataclass(frozen=True)
class Trouble:
    what: str
    students: int
    times: int
    example: int  # the latest submission to show it


@dataclass(frozen=True)
class Troubles:
    slug: str
    title: str
    students: int  # who have run anything
    unscored: int  # of those, with no scored submission of their own
    errors: tuple[Trouble, ...]
    diagnoses: tuple[Trouble, ...]


@dataclass(frozen=True)
class ClassFindings:
    mistakes: tuple[Mistake, ...]
    topics: tuple[Topic, ...]  # in teaching order
    mastery: dict[int, tuple[int | None, ...]]  # by student, in per cent for each topic
    behind: tuple[Lag, ...]
    tasks: tuple[Troubles, ...]


@dataclass(frozen=True)
class Likeness:
    first: int  # submissions
    second: int
    share: float
    first_lines: tuple[int, ...]  # that the two have in common, counting from 1
    second_lines: tuple[int, ...]


@dataclass(frozen=True)
class TaskFindings:
    troubles: Troubles
    compared: int
    found: int
    pairs: tuple[Likeness, ...]  # the most alike of those found


ASSESSMENT = TypeAdapter(AssessmentFindings)
CLASS = TypeAdapter(ClassFindings)
TASK = TypeAdapter(TaskFindings)
