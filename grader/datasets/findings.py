"""What the audit of a task reports."""

from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    BLOCKS = "blocks"  # the task can't be published
    WARNS = "warns"


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    message: str  # for the author alone: it may quote hidden rows
    place: str = ""  # the column or key concerned

    @property
    def blocks(self) -> bool:
        return self.severity is Severity.BLOCKS
