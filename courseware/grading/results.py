"""The grader's results, to and from their rows. The web process never imports this."""

from courseware import files
from courseware.bank import engine
from courseware.bank.models import TaskVersion
from courseware.grading.models import REPORTS, STANDINGS, Result, Submission
from courseware.prepared import update
from grader import contract
from grader.scoring import ladder, predictions
from grader.scoring.catalogue import METRICS

IN_ROW_BYTES = 4096  # up to this, a file would cost more to store than the predictions to score


def _deciding(version: TaskVersion, public: contract.Standing) -> tuple[float | None, float | None]:
    """The public score of the deciding metric, and the same signed so that more is better."""
    metrics = version.card.task.metrics
    if not metrics:
        return public.mark, public.mark
    score = public.scores[metrics[0]].value
    return score, METRICS[metrics[0]].gain(score, 0)


def _ranked_by(version: TaskVersion, graded: contract.Result) -> dict[str, object]:
    """What leaderboards and the Ladder read, so that neither has to open a report."""
    metrics, public, private = version.card.task.metrics, graded.report.public, graded.private
    if not (metrics and public and private):
        return {}
    shown, final = public.scores[metrics[0]], private.scores[metrics[0]]
    rung = None
    if graded.predictions:
        hidden, _ = predictions.from_bytes(graded.predictions)
        rung = ladder.measure(engine.prepared(version.prepared).scorer, hidden)
    return {
        "public_low": shown.low,
        "public_high": shown.high,
        "private_score": final.value,
        "private_low": final.low,
        "private_high": final.high,
        "rung": rung,
    }


def as_row(submission: Submission, version: TaskVersion, graded: contract.Result) -> Result:
    """An unsaved row. Call it before the transaction, since it may store a file."""
    public, private = graded.report.public, graded.private
    score, merit = _deciding(version, public) if public else (None, None)
    few = len(graded.predictions) <= IN_ROW_BYTES
    return Result(
        submission=submission,
        version=version,
        status=graded.status,
        report_data=REPORTS.dump_python(graded.report, mode="json"),
        public_score=score,
        public_merit=merit,
        public_mark=public.mark if public else None,
        private_data=STANDINGS.dump_python(private, mode="json") if private else None,
        private_mark=private.mark if private else None,
        metrics=graded.metrics,
        predictions="" if few else files.put(graded.predictions),
        few_predictions=graded.predictions if few else None,
        reached_hidden=graded.reached_hidden,
        data_hash=graded.data_hash,
        libraries=graded.libraries,
        seconds=graded.seconds,
        **_ranked_by(version, graded),
    )


def from_row(row: Result) -> contract.Result:
    return contract.Result(
        report=row.report,
        reached_hidden=row.reached_hidden,
        seconds=row.seconds,
        metrics=row.metrics,
        private=row.private,
        predictions=files.get(row.predictions)
        if row.predictions
        else bytes(row.few_predictions or b""),
        data_hash=row.data_hash,
        libraries=row.libraries,
    )


def record(row: Result, free: bool = False) -> None:
    """Store a first result. Only the student's own run on hidden rows costs an attempt.

    Call it holding the task's lock, so that turns are committed in the order of their numbers.
    """
    row.save()
    spent = row.reached_hidden and contract.Status(row.status).owner is contract.Owner.STUDENT
    graded = Submission(
        id=row.submission_id, result_id=row.id, spent=spent and not free, turn=row.id
    )
    update(graded, "result", "spent", "turn")
