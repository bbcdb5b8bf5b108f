"""What erasing a person would do, in words."""

from collections import Counter
from dataclasses import dataclass

from django.utils import timezone

from courseware.accounts.models import User
from courseware.privacy import erasing, planning
from courseware.privacy.names import namesakes
from courseware.privacy.relations import Fate, fate_of

GOING = {
    "courses.Enrolment": "Places in courses",
    "attempts.Attempt": "Attempts",
    "attempts.Answer": "Saved answers",
    "attempts.PracticeAnswer": "Practice answers",
    "grading.Submission": "Submissions",
    "grading.Result": "Results",
    "projects.Upload": "Project files",
    "gradebook.TypedMark": "Typed marks",
    "gradebook.LockedMark": "Final marks",
    "marking.Verdict": "Markers' verdicts",
    "marking.Review": "Requests for review",
    "assessments.Extension": "Extensions",
    "invigilation.Device": "Devices and their addresses",
    "api.Token": "Personal tokens",
}
SHARED = {
    "assessments.TeamMember": "Places in teams",
    "grading.Submission": "Submissions that count for team-mates",
    "projects.Upload": "Project files of their teams",
}
ALSO = (
    "Their account and sessions go too, with every roster file and sheet of marks that lists them. "
    "Their name is taken out of the audit trail and out of comments."
)
BACKUPS = (
    "Backups made before now still hold this person, as do those made before an upgrade. "
    "Delete them in due course, and erase again if you restore one."
)


@dataclass(frozen=True)
class Preview:
    going: list[tuple[str, int]]
    staying: list[tuple[str, int]]  # under "Erased person"
    notes: list[str]
    obstacle: str


def preview(user: User) -> Preview:
    plan = planning.plan(user)
    counts = {model._meta.label: len(ids) for model, ids in plan.going.items()}
    counts["attempts.Answer"] = sum(rows.count() for rows in plan.answers())
    staying = Counter(
        SHARED[key.model._meta.label] if fate_of(key) is Fate.GOES else "What they did as staff"
        for key, _, _ in plan.held()
    )
    notes = [ALSO, BACKUPS]
    if alike := namesakes(user):
        notes.append(
            f"Another account has the same name ({', '.join(alike)}). In the courses that they "
            "share, the name stays in the audit trail and in comments, with the reasons given."
        )
    return Preview(
        [(title, counts[label]) for label, title in GOING.items() if counts.get(label)],
        sorted(staying.items()),
        notes,
        erasing.obstacle(user, timezone.now()),
    )
