"""What came of trying a task's settings."""

from dataclasses import dataclass, field

from grader.contract import TaskCard
from grader.datasets.findings import Finding


@dataclass(frozen=True)
class Tried:
    """A standard model, on training rows that it was not fitted to."""

    key: str
    label: str
    score: float | None
    failure: str = ""


@dataclass(frozen=True)
class Outcome:
    error: str = ""  # for staff alone, as are the findings: it may quote hidden rows
    findings: tuple[Finding, ...] = ()
    incomplete_rows: int = 0  # left out for lack of a target, group or time
    repeated_rows: int = 0
    baseline: float | None = None  # on the same rows as the models
    models: tuple[Tried, ...] = ()
    reference: str = ""  # the key of one of them
    card: TaskCard | None = None
    starter_mark: float | None = None  # on the public rows
    texts: dict[str, str] = field(default_factory=dict)  # the folder's scripts and prompt

    @property
    def can_publish(self) -> bool:
        return bool(self.texts) and not self.error and not any(f.blocks for f in self.findings)
