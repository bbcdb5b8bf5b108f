"""A submission as ui/result.html draws it."""

from datetime import datetime, timedelta
from typing import Any

from courseware import files
from courseware.courses.models import Unit
from courseware.grading import withholding
from courseware.grading.models import Result, Submission
from courseware.jobs.queue import ahead_of, pace_since
from courseware.ui import charts
from grader.contract import Report, Standing
from grader.grading.limits import code_text

QUICKEST = timedelta(milliseconds=35)  # for each job ahead, until the queue has shown its pace
TELLING = timedelta(seconds=1)  # which it has after this long
LONGEST_WAIT = timedelta(seconds=8)


def _standing(result: Result, standing: Standing) -> dict[str, Any]:
    metrics = result.version.card.task.metrics
    shown = [key for key in metrics if key in standing.scores]
    return {
        "standing": standing,
        "deciding": standing.scores.get(metrics[0]) if metrics else None,
        "metric": metrics[0] if metrics else "",
        "scores": [(key, standing.scores[key], result.report.train.get(key)) for key in shown],
        "scale": charts.scale(metrics[0], standing) if metrics else None,
        "histogram": charts.histogram(standing.residuals),
        "matrix": charts.shaded(standing.confusion) if standing.confusion else None,
    }


def _diagnoses(report: Report, course_id: int) -> list[tuple[object, Unit | None]]:
    homes = {}
    if any(diagnosis.topic for diagnosis in report.diagnoses):
        units = Unit.objects.filter(course_id=course_id, retired=False).defer("note", "images")
        homes = {topic: unit for unit in units for topic, _ in unit.topics}
    return [(diagnosis, homes.get(diagnosis.topic)) for diagnosis in report.diagnoses]


def result_context(submission: Submission, course_id: int, private: bool) -> dict[str, Any]:
    """Private rows, and all that the Ladder keeps back, enter a result's page here alone."""
    result = submission.result
    if result is None:
        return {"submission": submission, "ahead": submission.job and ahead_of(submission.job)}
    report, held = (result.report, False) if private else withholding.told(submission, result)
    return {
        "submission": submission,
        "report": report,
        "held": held,
        "laddered": not private and submission.assessment.policy.ladder,
        "diagnoses": _diagnoses(report, course_id),
        "public": _standing(result, report.public) if report.public else None,
        "private": _standing(result, result.private) if private and result.private else None,
    }


def worth_waiting_ms(submission: Submission, ahead: int, now: datetime) -> int:
    """Before asking again. In a rush, those who ask too soon take the cores from the grading."""
    job, pace = submission.job, QUICKEST
    if ahead and job and now - job.created > TELLING:
        pace = pace_since(job, now)
    return min(LONGEST_WAIT, pace * ahead) // timedelta(milliseconds=1)


def code_of(submission: Submission) -> str:
    return code_text(submission.name, files.get(submission.file))
