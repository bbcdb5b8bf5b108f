"""The frozen values that cross the grader's boundary. Only the standard library is imported."""

from grader.contract.problems import AuthorError, Problem
from grader.contract.result import (
    ON_SUCCESS,
    Anchors,
    Column,
    Confusion,
    Diagnosis,
    FunctionOutcome,
    Mode,
    Owner,
    Report,
    ResidualBin,
    Result,
    Score,
    Standing,
    Status,
    TaskCard,
)
from grader.contract.task import Kind, Limits, Split, Task, Thresholds

__all__ = [
    "ON_SUCCESS",
    "Anchors",
    "AuthorError",
    "Column",
    "Confusion",
    "Diagnosis",
    "FunctionOutcome",
    "Kind",
    "Limits",
    "Mode",
    "Owner",
    "Problem",
    "Report",
    "ResidualBin",
    "Result",
    "Score",
    "Split",
    "Standing",
    "Status",
    "Task",
    "TaskCard",
    "Thresholds",
]
