"""Prepare a task, run a submission's two phases in the sandbox, and build its Result.

    with Grader() as grader:
        prepared = grader.prepare(load_task(folder), seed)
        result = grader.grade(prepared, "answer.py", content)

The names below load on first use, so that `grader.grading.limits` can be imported without pandas.
"""

from typing import TYPE_CHECKING

from grader.exports import on_first_use

if TYPE_CHECKING:
    from grader.grading.engine import Grader
    from grader.grading.prepared import Prepared
    from grader.grading.rescoring import NeedsRerun, rescore

__all__ = ["Grader", "NeedsRerun", "Prepared", "rescore"]

__getattr__ = on_first_use(
    __name__,
    {"Grader": "engine", "NeedsRerun": "rescoring", "Prepared": "prepared", "rescore": "rescoring"},
)
