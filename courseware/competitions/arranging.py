"""An instructor's choice of leaderboard and of the Ladder rule."""

from datetime import datetime

from django.db import transaction

from courseware.assessments.models import Assessment
from courseware.attempts import scheduling
from courseware.attempts.release import Releases
from courseware.courses.models import Enrolment
from courseware.refusal import Refused


@transaction.atomic
def arrange(by: Enrolment, work: Assessment, leaderboard: str, ladder: bool, now: datetime) -> None:
    if not work.task_items:
        raise Refused("Only an assessment with a model task can be a competition.")
    held = Assessment.objects.select_for_update().get(id=work.id)
    over = Releases(by.course, [work], now).is_over(work)
    if ladder != held.policy.ladder and over and work.submissions.exists():
        raise Refused(
            "The Ladder can't be changed after closing: it could change which submissions count, "
            "and students can no longer pick."
        )
    scheduling.change_rules(by, work, held.published, now, leaderboard=leaderboard, ladder=ladder)
