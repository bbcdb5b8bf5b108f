"""Questions: load a variant, lay out its form, read an answer and mark it.

A `seed` shuffles the options for one student. An answer holds places on that student's page, so it
is read and marked with the seed that it was given under.
"""

from grader.questions.answers import described, form, mark, mistaken, read, solution
from grader.questions.base import Variant
from grader.questions.contract import Field, Marking, Reading, Section, Solution
from grader.questions.faults import Fault, InvalidQuestion
from grader.questions.limits import MAX_ANSWER, MAX_ESSAY, MAX_FIELDS, MAX_NUMBER, MAX_TEXT
from grader.questions.variant import dump, identity, load

__all__ = [
    "MAX_ANSWER",
    "MAX_ESSAY",
    "MAX_FIELDS",
    "MAX_NUMBER",
    "MAX_TEXT",
    "Fault",
    "Field",
    "InvalidQuestion",
    "Marking",
    "Reading",
    "Section",
    "Solution",
    "Variant",
    "described",
    "dump",
    "form",
    "identity",
    "load",
    "mark",
    "mistaken",
    "read",
    "solution",
]
