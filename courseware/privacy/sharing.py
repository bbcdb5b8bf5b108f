"""The work that a person shares with others, which must outlive them so that no mark moves."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.db.models import Model, Q

from courseware.accounts.models import User
from courseware.assessments.models import Team, TeamMember
from courseware.attempts.models import Slot
from courseware.grading.models import Submission
from courseware.marking.models import Rubric
from courseware.projects.models import Upload

STAND_IN = "erased-"  # begins the username of the inactive account that holds such work
Rows = defaultdict[type[Model], set[int]]


def no_rows() -> Rows:
    return defaultdict(set)


@dataclass(frozen=True)
class Shared:
    spared: Rows = field(default_factory=no_rows)
    abandoned: Rows = field(default_factory=no_rows)  # teams that nobody is left in, and their work


def in_teams(user: User) -> Shared:
    """Work made alone goes with its author into a team, so it counts for team-mates too."""
    found, theirs = Shared(), Q(student__user=user)
    gone = theirs | Q(student__user__username__startswith=STAND_IN, student__user__is_active=False)
    holders = (TeamMember, Submission, Upload)
    ids = {pk for m in holders for pk in m.objects.filter(theirs).values_list("team", flat=True)}
    for team in Team.objects.filter(id__in=ids - {None}).select_related("assessment"):
        members = team.members.values("student")
        work = Q(team=team) | Q(team=None, assessment=team.assessment, student__in=members)
        counting = Submission.objects.filter(work, is_check=False)
        owned = [team.members.all(), Upload.objects.filter(work)]
        owned += [] if team.assessment.is_supervised else [counting]
        is_alive = team.members.exclude(gone).exists()
        for rows in owned:
            into = found.spared if is_alive else found.abandoned
            into[rows.model].update(rows.filter(gone).values_list("id", flat=True))
        if not any(m.objects.filter(team=team).exclude(gone).exists() for m in holders):
            found.abandoned[Team].add(team.id)
    return found


def rubric_heirs(user: User) -> dict[int, int]:
    """A rubric takes its worth from one answer. Where that is theirs, another takes its place."""
    heirs = {}
    for rubric in Rubric.objects.filter(first_slot__attempt__student__user=user):
        old = rubric.first_slot
        others = Slot.objects.filter(attempt__assessment=rubric.assessment_id)
        others = others.exclude(attempt__student__user=user)
        marked, alike = Q(verdicts__rubric=rubric), Q(points=old.points)
        for fitting in (marked & alike, marked, Q(variant__version=old.variant.version_id)):
            if heir := others.filter(fitting).values_list("id", flat=True).first():
                heirs[rubric.id] = heir
                break
    return heirs
