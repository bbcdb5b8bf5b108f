"""Once students have started an assessment, what their marks rest on stays as it is."""

from collections import Counter

from courseware.assessments import declaring
from courseware.assessments.models import Assessment
from courseware.courses.models import Role
from courseware.refusal import Refused
from grader.authoring import assessment as declared


def started(row: Assessment) -> bool:
    """Some student has work on it, or a mark for it."""
    submitted = row.submissions.filter(is_check=False)
    works = (row.attempts.all(), row.uploads.all(), row.typed_marks.all(), submitted)
    return row.scorecards.exists() or any(
        rows.filter(student__role=Role.STUDENT).exists() for rows in works
    )


def _worth(spec: declared.Assessment) -> object:
    asked = [item for item in spec.items if item.question or item.topics]
    tasks = Counter(item for item in spec.items if item.task)
    criteria = [item for item in spec.items if item.criterion]
    points = sum(item.points * item.count for item in asked)
    return spec.purpose, len(spec.sections), points, tasks, criteria


def require_same_worth(row: Assessment, spec: declared.Assessment) -> None:
    if _worth(spec) != _worth(declaring.declaration(row)) and started(row):
        raise Refused(
            f"Students have started {row}, and this would change their marks. Its purpose, number "
            "of sections, tasks, criteria and total points must stay as they are."
        )
