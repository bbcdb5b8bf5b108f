"""Prepare a task, run a submission's two phases in the sandbox, and build its Result.

    with Grader() as grader:
        prepared = grader.prepare(load_task(folder), seed)
        result = grader.grade(prepared, "answer.py", content)

The names below load on first use, so that `grader.grading.limits` can be imported without pandas.
"""

lazy from grader.grading.engine import Grader
lazy from grader.grading.prepared import Prepared
lazy from grader.grading.rescoring import NeedsRerun, rescore

__all__ = ["Grader", "NeedsRerun", "Prepared", "rescore"]
