"""What a result tells its student before release, when the assessment has the Ladder."""

from dataclasses import replace

from courseware.grading import counting
from courseware.grading.entrants import owner_of
from courseware.grading.models import Result, Submission
from grader.contract import ON_SUCCESS, Report, Score, Standing


def told(submission: Submission, result: Result) -> tuple[Report, bool]:
    """The report as far as it may be shown, and whether its score was kept back."""
    report, metrics = result.report, result.version.card.task.metrics
    if not (report.public and metrics and submission.assessment.policy.ladder):
        return report, False
    climb = owner_of(submission).submissions.filter(task=submission.task_id)
    entries = counting.reported(climb, submission.assessment)
    held = next((entry.held for entry in entries if entry.id == submission.id), True)
    whole = report.public
    score = {metrics[0]: Score(whole.scores[metrics[0]].value)}
    public = None if held else Standing(whole.rows, score, whole.anchors, whole.mark)
    # Any other diagnosis may rest on the public labels.
    hints = tuple(hint for hint in report.diagnoses if hint.code in ON_SUCCESS)
    return replace(report, public=public, diagnoses=hints), held
