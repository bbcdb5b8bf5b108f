"""Prepare a task, run a submission's two phases in the sandbox, and build its Result.

    with Grader() as grader:
        prepared = grader.prepare(load_task(folder), seed)
        result = grader.grade(prepared, "answer.py", content)

The names below load on first use, so that `grader.grading.limits` can be imported without pandas.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.grading.engine import Grader
    from grader.grading.prepared import Prepared
    from grader.grading.rescoring import NeedsRerun, rescore

__all__ = ["Grader", "NeedsRerun", "Prepared", "rescore"]

_HOMES = {
    "Grader": "engine",
    "NeedsRerun": "rescoring",
    "Prepared": "prepared",
    "rescore": "rescoring",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
