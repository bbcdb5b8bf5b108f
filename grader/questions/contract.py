"""The values that pass between a question and the page that shows it.

A page knows nothing of kinds. It draws a `Section` for each part of a variant, sends back the
text of its fields, and shows a `Marking` and a `Solution` when it may. Text is Markdown unless
noted.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

Raw = Mapping[str, str]
"""An answer as typed, by field name. A checkbox field holds its ticked values joined by commas."""

Control = Literal["radio", "checkbox", "select", "number", "text", "essay"]


@dataclass(frozen=True)
class Option:
    value: str  # its place on this student's page, so it says nothing of the key
    label: str  # plain text in a select


@dataclass(frozen=True)
class Field:
    name: str  # letters, digits and hyphens; unique in the variant
    control: Control
    label: str = ""
    options: tuple[Option, ...] = ()
    unit: str = ""  # plain text after a number


@dataclass(frozen=True)
class Section:
    prompt: str
    instruction: str = ""  # plain text, such as the precision asked for
    fields: tuple[Field, ...] = ()  # none for the stem of several parts
    rows: tuple[str, ...] = ()  # with `columns`, lays the fields out as a table, row by row
    columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    """How typed text was understood. It is the same whatever the key, so it is safe to show."""

    shown: dict[str, str]  # plain text by field, such as "0.667" for "2/3"
    problems: dict[str, str]  # plain text by field, for what is unreadable or ambiguous
    blank: bool  # nothing was answered
    complete: bool  # everything was


@dataclass(frozen=True)
class Criterion:
    text: str
    share: Fraction  # of its section's credit


@dataclass(frozen=True)
class SectionMarking:
    credit: Fraction | None  # from 0 to 1; None for a stem, or while it waits for a person
    feedback: str = ""
    mistakes: tuple[str, ...] = ()  # names of the declared mistakes that were made


@dataclass(frozen=True)
class Marking:
    credit: Fraction  # from 0 to 1, counting a section that waits as 0
    waiting: bool  # a person has yet to mark a section
    sections: tuple[SectionMarking, ...]  # one for each section of the form


@dataclass(frozen=True)
class SectionSolution:
    key: str  # the right answer in words
    explanation: str
    rubric: tuple[Criterion, ...] = ()  # only where a person marks


@dataclass(frozen=True)
class Solution:
    raw: dict[str, str]  # an answer that earns all the automatic credit
    sections: tuple[SectionSolution, ...]  # one for each section of the form
