"""Grading as a plain library: questions, model tasks and the sandbox they run in.

docs/library.md shows it in use. Each name loads on first use, so importing the package costs
nothing, and marking questions never imports pandas.
"""

lazy from grader.authoring.banks import BankError, course_of, read_bank
lazy from grader.authoring.export import export_course
lazy from grader.authoring.folder import load_course
lazy from grader.authoring.tasks import load_task
lazy from grader.authoring.validation import validate
lazy from grader.contract import AuthorError, Mode, Owner, Result, Status
lazy from grader.grading import Grader, NeedsRerun, Prepared, rescore
lazy from grader.sandbox import SandboxFailure

__all__ = [
    "AuthorError",
    "BankError",
    "Grader",
    "Mode",
    "NeedsRerun",
    "Owner",
    "Prepared",
    "Result",
    "SandboxFailure",
    "Status",
    "course_of",
    "export_course",
    "load_course",
    "load_task",
    "read_bank",
    "rescore",
    "validate",
]
