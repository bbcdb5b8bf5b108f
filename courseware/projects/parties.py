"""Who hands a project in together, and the files that are theirs.

A file belongs to the team that it was sent for, so it stays when staff move its sender away.
What a student sent while alone goes with them into a team.
"""

from dataclasses import dataclass

from django.db.models import Q

from courseware.assessments import teams
from courseware.assessments.models import Assessment, Team
from courseware.attempts.receipts import receipt_for
from courseware.courses.models import Enrolment
from courseware.projects.models import Upload


@dataclass(frozen=True)
class Party:
    """A team, or a student alone."""

    assessment: Assessment
    team: Team | None
    members: list[Enrolment]
    uploads: list[Upload]  # all there ever were, oldest first

    def __str__(self) -> str:
        return str(self.team or self.members[0])

    @property
    def files(self) -> list[Upload]:
        """Those that stand."""
        latest = {upload.name: upload for upload in self.uploads}
        return [latest[name] for name in sorted(latest) if latest[name].file]

    @property
    def last_upload(self) -> Upload | None:
        return max((u for u in self.uploads if u.file), key=lambda u: u.at, default=None)

    @property
    def receipt(self) -> str:
        """Of the files that stand."""
        held = [(upload.name, upload.file, upload.at.timestamp()) for upload in self.files]
        return receipt_for(self.assessment.id, held) if held else ""


def party_of(assessment: Assessment, student: Enrolment) -> Party:
    team = teams.team_of(assessment, student)
    members = teams.members_of(team) if team else [student]
    theirs = Q(team=None, student__in=members) | (Q(team=team) if team else Q())
    uploads = assessment.uploads.filter(theirs).select_related("student__user")
    return Party(assessment, team, members, list(uploads))
