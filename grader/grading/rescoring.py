"""Mark stored predictions under a task's new metric, thresholds or reference. No code runs."""

from dataclasses import replace

from grader.contract import ON_SUCCESS, Report, Result, Status
from grader.grading import function_runs, model_runs
from grader.grading.cases import Cases
from grader.grading.prepared import Prepared
from grader.harness import wire
from grader.scoring import predictions


class NeedsRerun(Exception):
    """The stored predictions don't serve this version of the task: grade the file again."""


def rescore(prepared: Prepared, result: Result) -> Result:
    """A result with no score comes back as it is, so long as the data is the same."""
    if result.data_hash != prepared.data_hash:
        raise NeedsRerun("The task's data has changed.")
    if result.status is not Status.SCORED:
        return result
    old = result.report
    shown = Report(Status.SCORED, traceback=old.traceback, log=old.log, plots=old.plots)
    if isinstance(prepared.data, Cases):
        stored = wire.loads(result.predictions)
        if function_runs.lacks_results(prepared.data, stored):
            raise NeedsRerun("A function was never tried on the hidden cases.")
        new = function_runs.score(prepared.data, replace(shown, diagnoses=old.diagnoses), stored)
    else:
        hints = tuple(hint for hint in old.diagnoses if hint.code in ON_SUCCESS)
        try:
            hidden, train = predictions.from_bytes(result.predictions)
            new = model_runs.score(prepared, replace(shown, diagnoses=hints), hidden, train)
        except predictions.PredictionError as error:
            raise NeedsRerun(error.sealed) from error
    return replace(result, report=new.report, metrics=new.metrics, private=new.private)
