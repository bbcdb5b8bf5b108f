"""A model task, as `task.toml` declares it."""

from dataclasses import dataclass, field
from enum import StrEnum


class Kind(StrEnum):
    REGRESSION = "regression"
    CLASSIFICATION = "classification"
    CLUSTERING = "clustering"
    ANOMALY = "anomaly"
    FUNCTION = "function"


@dataclass(frozen=True)
class Limits:
    seconds: float = 30  # of the submission's own CPU time
    memory_mb: int = 1024  # that the submission itself allocates
    disk_mb: int = 64  # that it writes to its scratch folder


@dataclass(frozen=True)
class Split:
    hidden: float = 0.3  # share of all rows
    public: float = 0.3  # share of the hidden rows
    group: str | None = None  # rows that agree in this column stay together
    time: str | None = None  # the latest stretch by this column is hidden


@dataclass(frozen=True)
class Thresholds:
    """Scores that earn no mark and full marks, in place of the baseline and the reference."""

    zero: float
    full: float


@dataclass(frozen=True)
class Task:
    title: str
    kind: Kind
    target: str = ""
    metrics: tuple[str, ...] = ()  # the first decides the mark
    positive: str | None = None
    data: str | None = None
    train: str | None = None
    hidden: str | None = None
    generate: str | None = None
    functions: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()  # modules that a function exercise may not import
    predictions_file: bool = False  # hidden features are released, and a table may be submitted
    split: Split = field(default_factory=Split)
    thresholds: Thresholds | None = None
    limits: Limits = field(default_factory=Limits)
