"""A course as it is read from a folder, stored, and written back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from grader.authoring.assessment import Assessment
from grader.contract import Task

MAX_DESCRIPTION = 10_000


class Use(StrEnum):
    """Where a question may appear."""

    PRACTICE = "practice"
    GRADED = "graded"  # homework and exams
    EXAM = "exam"
    BOTH = "both"  # generators only: practice and graded work draw on disjoint variants


@dataclass(frozen=True)
class Unit:
    slug: str
    number: int
    title: str
    note: str  # Markdown, as written
    topics: Mapping[str, str]  # titles by slug; a slug is unique in the course
    images: Mapping[str, str] = field(default_factory=dict)  # base64, by the note's name for each


@dataclass(frozen=True)
class Question:
    slug: str  # unique in the course
    unit: str
    topic: str
    use: Use
    generated: bool
    content: Mapping[str, Any]  # JSON with all that its variants depend on; a change is a version


@dataclass(frozen=True)
class TaskFolder:
    slug: str
    task: Task
    files: Mapping[str, bytes]  # the whole folder, by relative path


@dataclass(frozen=True)
class Course:
    title: str
    description: str = ""
    units: tuple[Unit, ...] = ()
    questions: tuple[Question, ...] = ()
    tasks: tuple[TaskFolder, ...] = ()
    assessments: tuple[Assessment, ...] = ()
    scheme: Mapping[str, Any] = field(default_factory=dict)  # how marks add up, as checked JSON
    stored: bool = field(default=False, compare=False)  # read back from a site, so it fits one
