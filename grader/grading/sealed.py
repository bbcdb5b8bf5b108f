"""The fixed catalogue of what a failure in the hidden phase may say.

The submission has seen the hidden features by then, so none of its own words come back: it picks
an entry, and a line that exists in its file.
"""

from grader.contract import Status
from grader.grading.messages import Failure
from grader.harness.causes import Cause
from grader.harness.source import Program

_CAUSES = {
    Cause.MEMORY: "It ran out of memory.",
    Cause.UNSEEN: (
        "It met a category that it had not seen in training. Use "
        'OneHotEncoder(handle_unknown="ignore").'
    ),
    Cause.COLUMNS: (
        "The columns that reached the model were not those it was trained on. get_dummies does "
        'this when a category is absent or new: use OneHotEncoder(handle_unknown="ignore").'
    ),
    Cause.GAPS: "It met a gap. Fill gaps inside the model, with a SimpleImputer for every column.",
    Cause.TEXT: "It met text where it expected a number.",
    Cause.UNUSABLE: "It did not return one prediction for each row, in their order.",
    Cause.OTHER: "It raised an exception.",
}

ADVICE = "Nothing more is shown from hidden rows. Check tries awkward rows with full tracebacks."


def status(failure: Failure) -> Status:
    special = {Cause.MEMORY: Status.MEMORY, Cause.UNUSABLE: Status.INVALID}
    return special.get(failure.cause, Status.ERROR)


def describe(failure: Failure, program: Program, on: str) -> str:
    return f"Your code failed on {on}{_where(failure, program)}. {_CAUSES[failure.cause]}"


def _where(failure: Failure, program: Program) -> str:
    number, line = failure.place or (-1, 0)
    for cell in program.cells:
        if cell.number == number and 1 <= line <= len(cell.lines):
            return f", at {cell.place(line)}"
    return ""
