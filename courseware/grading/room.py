"""How much a student's files may take up.

Checks are counted apart from submissions, and each supervised attempt apart from the rest of the
course, so no amount of checking blocks a submission and no homework blocks an exam.
"""

from courseware.attempts.models import Attempt
from courseware.courses.models import Enrolment
from courseware.grading.models import Submission
from courseware.prepared import Prepared
from courseware.refusal import Refused

GB = 1024**3
MAX_SUBMITTED_BYTES = 10 * GB
MAX_CHECKED_BYTES = 2 * GB

_stored = Prepared(
    lambda who: (
        Submission.objects.filter(student=who)
        .order_by()
        .values_list("attempt", "is_check", "file", "size")
    ),
    int,
)


def require(
    student: Enrolment, attempt: Attempt | None, is_check: bool, digest: str, size: int
) -> None:
    """A file is stored once, however often it is sent."""
    here = (attempt and attempt.id, is_check)
    sizes = {file: held for at, check, file, held in _stored(student.id) if (at, check) == here}
    most = MAX_CHECKED_BYTES if is_check else MAX_SUBMITTED_BYTES
    if digest not in sizes and sum(sizes.values()) + size > most:
        raise Refused(
            f"This file would take your {'checks' if is_check else 'submissions'} in this "
            f"{'attempt' if attempt else 'course'} past {most / GB:g} GB, so it was not stored. "
            "Send a smaller one, such as a script or a notebook without its outputs."
            + " You can still submit it."
            * is_check
        )
