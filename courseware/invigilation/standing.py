"""Where a student stands in each exam of their courses.

Nearly every request asks this, so it is one statement of portable SQL: the ORM would take far
longer to build it than the database takes to answer.
"""

import json
from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection

from courseware.assessments.windows import GRACE
from courseware.prepared import Statement, together

_EXAMS = """
SELECT e.id, e.course_id, e.slug, e.title,
  COALESCE(c.open_book, FALSE), COALESCE(c.networks, ''), COALESCE(c.approve_devices, FALSE),
  c.announcements, a.id, a.sitting_id, d.state, COALESCE(d.addresses, ''), p.id,
  (SELECT MAX(id) FROM attempts_attempt WHERE assessment_id = e.id AND student_id = s.id),
  EXISTS (SELECT 1 FROM grading_submission WHERE id = %s AND attempt_id = a.id)
FROM courses_enrolment s
JOIN assessments_assessment e ON e.course_id = s.course_id AND e.purpose = 'exam'
LEFT JOIN invigilation_conditions c ON c.assessment_id = e.id
LEFT JOIN invigilation_exampass p ON p.student_id = s.id AND p.assessment_id = e.id
LEFT JOIN attempts_attempt a ON a.student_id = s.id AND a.assessment_id = e.id
  AND (a.handed_in IS NULL OR a.stopped > %s) AND (a.deadline IS NULL OR a.deadline >= %s)
LEFT JOIN invigilation_device d ON d.attempt_id = a.id AND d.token = %s
WHERE s.user_id = %s AND s.active AND s.role = 'student'
ORDER BY e.id, a.id
"""


class Exam(NamedTuple):
    id: int
    course: int
    slug: str
    title: str
    open_book: bool
    networks: str
    approve_devices: bool
    announced: str | None
    attempt: int | None  # under way
    sitting: int | None
    device: str | None  # the state of the device asked about, if the attempt has met it
    addresses: str  # from which it has
    pass_id: int | None
    latest: int | None  # attempt, ended or not
    owns_submission: bool  # the one asked about was made in the attempt under way

    @property
    def locks(self) -> bool:
        return self.attempt is not None and not self.open_book

    @property
    def announcements(self) -> list[dict[str, Any]]:
        made = json.loads(self.announced or "[]")
        return [each for each in made if each["sitting"] in (None, self.sitting)]


def exams_of(user_id: int, now: datetime, device: str = "", submission_id: int = 0) -> list[Exam]:
    """As at `now`: work that arrived during an attempt is held to its conditions, however late
    it is handled.
    """
    moments = map(connection.ops.adapt_datetimefield_value, (now, now - GRACE))
    parameters = [min(submission_id, 2**63 - 1), *moments, device, user_id]
    return together(Statement(_EXAMS, parameters, Exam._make))[0]
