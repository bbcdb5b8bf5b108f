"""Grading as a plain library: questions, model tasks and the sandbox they run in.

docs/library.md shows it in use. Each name loads on first use, so importing the package costs
nothing, and marking questions never imports pandas.
"""

from typing import TYPE_CHECKING

from grader.exports import on_first_use

if TYPE_CHECKING:
    from grader.authoring.banks import BankError, course_of, read_bank
    from grader.authoring.export import export_course
    from grader.authoring.folder import load_course
    from grader.authoring.tasks import load_task
    from grader.authoring.validation import validate
    from grader.contract import AuthorError, Mode, Owner, Result, Status
    from grader.grading import Grader, NeedsRerun, Prepared, rescore
    from grader.sandbox import SandboxFailure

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

__getattr__ = on_first_use(
    __name__,
    {
        **dict.fromkeys(("BankError", "course_of", "read_bank"), "authoring.banks"),
        "export_course": "authoring.export",
        "load_course": "authoring.folder",
        "load_task": "authoring.tasks",
        "validate": "authoring.validation",
        **dict.fromkeys(("AuthorError", "Mode", "Owner", "Result", "Status"), "contract"),
        **dict.fromkeys(("Grader", "NeedsRerun", "Prepared", "rescore"), "grading"),
        "SandboxFailure": "sandbox",
    },
)
