"""An instructor's choice of leaderboard and of the Ladder rule."""

from datetime import datetime

from django.db import transaction

from courseware import locks
from courseware.assessments import loading, sharing
from courseware.assessments.declaring import declaration
from courseware.assessments.models import Assessment
from courseware.assessments.planning import declarations
from courseware.attempts import scheduling
from courseware.attempts.release import Releases
from courseware.courses.models import Enrolment
from courseware.refusal import Refused


def require_ladder_free(work: Assessment, ladder: bool, now: datetime) -> None:
    switched = ladder != work.policy.ladder and work.submissions.exists()
    if switched and Releases(work.course, [work], now).is_over(work):
        raise Refused(
            "The Ladder can't be changed after closing: it could change which submissions count "
            f"in {work}, and students can no longer pick."
        )


@transaction.atomic
def arrange(by: Enrolment, work: Assessment, leaderboard: str, ladder: bool, now: datetime) -> None:
    """The Ladder is switched in every assessment that shares a task with this one."""
    if not work.task_items:
        raise Refused("Only an assessment with a model task can be a competition.")
    course = loading.lock(by.course)
    locks.lock_all(course.assessments.all())
    held = course.assessments.get(id=work.id)
    require_ladder_free(held, ladder, now)
    slugs = [each.slug for each in sharing.linked(declaration(held), declarations(course))]
    for other in course.assessments.filter(slug__in=slugs).order_by("id"):
        require_ladder_free(other, ladder, now)
        scheduling.change_rules(by, other, other.published, now, ladder=ladder)
    scheduling.change_rules(by, work, held.published, now, leaderboard=leaderboard, ladder=ladder)
