"""Who shares submissions to an assessment's tasks: a team, or a student alone.

A submission made in a team stays with that team, whoever is moved. One made alone goes with its
author into any team. Work inside a supervised attempt is always the student's own.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from courseware.assessments import teams
from courseware.assessments.models import Assessment, Team, TeamMember
from courseware.courses.models import Enrolment
from courseware.grading.models import Submission

Memberships = dict[tuple[int, int], int]  # the team, by student and assessment


@dataclass(frozen=True)
class Entrant:
    assessment: Assessment
    team: Team | None
    members: tuple[Enrolment, ...]

    @property
    def owns(self) -> Q:
        made = Q(assessment=self.assessment, student__in=self.members)
        alone = made if self.assessment.is_supervised else made & Q(team=None)
        return alone | Q(team=self.team) if self.team else alone

    @property
    def submissions(self) -> QuerySet[Submission]:
        return Submission.objects.filter(self.owns)


def _of_team(assessment: Assessment, team: Team) -> Entrant:
    return Entrant(assessment, team, tuple(teams.members_of(team)))


def entrant_of(assessment: Assessment, student: Enrolment) -> Entrant:
    team = None if assessment.is_supervised else teams.team_of(assessment, student)
    return _of_team(assessment, team) if team else Entrant(assessment, None, (student,))


def owner_of(submission: Submission) -> Entrant:
    if submission.team and not submission.assessment.is_supervised:
        return _of_team(submission.assessment, submission.team)
    return entrant_of(submission.assessment, submission.student)


def memberships(
    assessments: Sequence[Assessment], students: Sequence[Enrolment] | None = None
) -> Memberships:
    """Of everyone, or of these students and their teammates."""
    shared = [each for each in assessments if not each.is_supervised]
    rows = TeamMember.objects.filter(assessment__in=shared)
    if students is not None:
        rows = rows.filter(team__in=rows.filter(student__in=students).values("team"))
    found = rows.values_list("student", "assessment", "team")
    return {(student, assessment): team for student, assessment, team in found}
