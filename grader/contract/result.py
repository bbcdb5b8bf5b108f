"""What grading gives back.

A `Report` and a `TaskCard` hold nothing that depends on private rows, so a page may show either
whole. Everything that waits for release is beside the report, in the `Result`.
"""

from dataclasses import dataclass, field
from enum import StrEnum

from grader.contract.task import Task


class Owner(StrEnum):
    STUDENT = "student"
    AUTHOR = "author"
    PLATFORM = "platform"


class Status(StrEnum):
    SCORED = "scored"
    CHECKED = "checked"  # only from Mode.CHECK: the open phase passed
    INVALID = "invalid"
    ERROR = "error"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    AUTHOR_ERROR = "author_error"
    PLATFORM_ERROR = "platform_error"

    @property
    def owner(self) -> Owner:
        """Who answers for this outcome. Only the student's can cost a mark or an attempt."""
        if self is Status.AUTHOR_ERROR:
            return Owner.AUTHOR
        return Owner.PLATFORM if self is Status.PLATFORM_ERROR else Owner.STUDENT


class Mode(StrEnum):
    SCORE = "score"  # both phases
    GUARDED = "guarded"  # the same, but a model no better than the baseline stops in the open phase
    CHECK = "check"  # the open phase alone, with awkward rows tried too


@dataclass(frozen=True)
class Score:
    """A metric's value, with its 95% interval where it has one."""

    value: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Anchors:
    """The deciding metric's landmarks on one set of rows."""

    baseline: float  # the best constant prediction
    reference: float | None
    zero: float  # the mark is 0 here
    full: float | None  # and 1 here; None when the task gives no mark


@dataclass(frozen=True)
class Confusion:
    labels: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]  # counts[actual][predicted]


@dataclass(frozen=True)
class ResidualBin:
    """How many rows have an actual minus predicted value between `low` and `high`."""

    low: float
    high: float
    count: int


@dataclass(frozen=True)
class Standing:
    """How predictions fare on the public rows, or on the private ones."""

    rows: int
    scores: dict[str, Score]
    anchors: Anchors | None = None
    mark: float | None = None  # from 0 to 1
    confusion: Confusion | None = None
    residuals: tuple[ResidualBin, ...] = ()


ON_SUCCESS = ("preprocessing_outside", "text_column")  # hints about the code, given with a score


@dataclass(frozen=True)
class Diagnosis:
    """A named weakness or hint. Its text is plain, never Markdown: it may quote the student."""

    code: str
    title: str
    advice: str
    fix: str = ""  # Python to show as a code block
    topic: str = ""  # the topic to revisit, where the course has one with this slug


@dataclass(frozen=True)
class FunctionOutcome:
    name: str
    passed: bool
    message: str = ""


@dataclass(frozen=True)
class Report:
    """All that the student is shown before release."""

    status: Status
    message: str = ""
    traceback: str = ""
    log: str = ""
    plots: tuple[str, ...] = ()  # PNG images in base64
    train: dict[str, float] = field(default_factory=dict)
    public: Standing | None = None
    functions: tuple[FunctionOutcome, ...] = ()
    diagnoses: tuple[Diagnosis, ...] = ()


@dataclass(frozen=True)
class Result:
    report: Report
    reached_hidden: bool = False  # a run that stops earlier costs no attempt
    seconds: float = 0.0
    metrics: dict[str, dict[str, float]] = field(default_factory=dict)  # unrounded, by set of rows
    private: Standing | None = None
    predictions: bytes = b""  # enough to rescore without running the code again
    data_hash: str = ""
    libraries: dict[str, str] = field(default_factory=dict)

    @property
    def status(self) -> Status:
        return self.report.status


@dataclass(frozen=True)
class Column:
    name: str
    dtype: str
    gaps: int
    examples: tuple[str, ...]


@dataclass(frozen=True)
class TaskCard:
    """What a task's page says about its data, taken from training and public rows alone."""

    task: Task
    columns: tuple[Column, ...] = ()
    train_rows: int = 0
    public_rows: int = 0
    private_rows: int = 0
    anchors: Anchors | None = None
    libraries: dict[str, str] = field(default_factory=dict)
