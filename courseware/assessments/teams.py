"""Teams, which share their work on one assessment.

Students form their own teams until work is at stake: once they or the team have handed in or
submitted anything, only staff can move them, so nobody can shop for a mark or a fresh quota.
"""

from contextlib import suppress
from datetime import datetime

from django.db import transaction
from django.db.models import F, OuterRef, ProtectedError, Q, QuerySet, Subquery
from django.dispatch import Signal

from courseware import locks
from courseware.accounts import codes
from courseware.assessments.models import Assessment, Team, TeamMember
from courseware.assessments.timetable import timetable_of
from courseware.courses import audit
from courseware.courses.models import Enrolment, Role
from courseware.courses.names import BY_NAME
from courseware.prepared import Prepared
from courseware.refusal import Refused

MAX_NAME = 60
MAX_TEAMS = 20_000  # of an assessment: one for each person in the largest course
ASK_STAFF = "Ask your instructor to make the change."

# Staff moved somebody. It carries `assessment`, and as `students` all whose team changed.
reassigned = Signal()


_team = Prepared(
    lambda work, who: Team.objects.filter(assessment=work, members__student=who), int, int
)


def team_of(assessment: Assessment, student: Enrolment) -> Team | None:
    if team := _team.first(assessment.id, student.id):
        team.assessment = assessment
    return team


def members_of(team: Team) -> list[Enrolment]:
    """In order of joining. Those who dropped the course are among them, as their work stays."""
    return [m.student for m in team.members.select_related("student__user").order_by("id")]


def teammates(assessment: Assessment, student: Enrolment) -> list[Enrolment]:
    """All who share the student's work, the student included."""
    team = team_of(assessment, student)
    return members_of(team) if team else [student]


def students_by_team(assessment: Assessment) -> QuerySet[Enrolment]:
    """The class, each with the name of their `team`. Those who work alone come last."""
    name = assessment.team_members.filter(student=OuterRef("id")).values("team__name")
    students = Enrolment.objects.filter(course=assessment.course_id, role=Role.STUDENT, active=True)
    listed = students.select_related("user").annotate(team=Subquery(name))
    return listed.order_by(F("team").asc(nulls_last=True), *BY_NAME)


def _have_worked(assessment: Assessment, students: list[Enrolment]) -> bool:
    """A team keeps the submissions of a member whom staff have since moved away."""
    theirs = Q(student__in=students) | Q(team__members__student__in=students)
    return (
        assessment.attempts.filter(student__in=students, handed_in__isnull=False).exists()
        or assessment.submissions.filter(theirs, is_check=False).exists()
    )


def obstacle(assessment: Assessment, student: Enrolment, now: datetime) -> str:
    """Why the student can't start, join or leave a team, if they can't."""
    if assessment.policy.team_size == 1:
        return "This work is done alone."
    if student.is_staff:
        return "Only students can be in a team."
    if _have_worked(assessment, teammates(assessment, student)):
        return f"Work has been handed in, so your team is fixed. {ASK_STAFF}"
    window = timetable_of(assessment, student).current(assessment, student, now)
    if window is None or window.has_ended(now):
        return f"This work has closed, so teams are fixed. {ASK_STAFF}"
    return ""


def lock(assessment: Assessment) -> None:
    """Hold its teams still until this transaction ends."""
    locks.lock(assessment)


def _begin_change(assessment: Assessment, student: Enrolment, now: datetime) -> None:
    lock(assessment)
    if reason := obstacle(assessment, student, now):
        raise Refused(reason)


def _new_team(assessment: Assessment, name: str) -> Team:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise Refused(f"Give the team a name of up to {MAX_NAME} printable characters.")
    taken = list(assessment.teams.values_list("name", flat=True))
    if len(taken) >= MAX_TEAMS:
        raise Refused(f"An assessment has at most {MAX_TEAMS:,} teams. Use one of those it has.")
    if name.casefold() in map(str.casefold, taken):
        raise Refused(f"There is a team called {name} already. Choose another name.")
    return assessment.teams.create(name=name, code=codes.new_code())


def _add(assessment: Assessment, team: Team, student: Enrolment) -> None:
    if current := team_of(assessment, student):
        raise Refused(f"You are in {current} already. Leave it first.")
    if team.members.filter(student__active=True).count() >= assessment.policy.team_size:
        raise Refused(f"{team} is full: a team has at most {assessment.policy.team_size} members.")
    TeamMember.objects.create(team=team, assessment=assessment, student=student)


def _remove(team: Team, student: Enrolment) -> None:
    team.members.filter(student=student).delete()
    if not team.members.exists():
        with suppress(ProtectedError):  # an empty team stays while it owns work
            team.delete()


@transaction.atomic
def create(assessment: Assessment, student: Enrolment, name: str, now: datetime) -> Team:
    _begin_change(assessment, student, now)
    team = _new_team(assessment, name)
    _add(assessment, team, student)
    return team


@transaction.atomic
def join(assessment: Assessment, student: Enrolment, code: str, now: datetime) -> Team:
    _begin_change(assessment, student, now)
    team = assessment.teams.filter(code=codes.tidied(code)).first()
    if team is None:
        raise Refused("No team has that code. Ask a member to read it from their team page.")
    members = members_of(team)
    if not members or _have_worked(assessment, members):
        raise Refused(f"{team} has handed in work, so its members are fixed. {ASK_STAFF}")
    _add(assessment, team, student)
    return team


@transaction.atomic
def leave(assessment: Assessment, student: Enrolment, now: datetime) -> None:
    _begin_change(assessment, student, now)
    if team := team_of(assessment, student):
        team.code = codes.new_code()  # whoever leaves can't come back, or pass it on, unasked
        team.save(update_fields=["code"])
        _remove(team, student)


@transaction.atomic
def assign(
    by: Enrolment, assessment: Assessment, student: Enrolment, to: Team | str | None, why: str = ""
) -> Team | None:
    """Move a student to a team, to a new one of that name, or out of any, whatever was done."""
    lock(assessment)
    if assessment.policy.team_size == 1 and to is not None:
        raise Refused("This work is done alone. Raise its team size first.")
    old, before = team_of(assessment, student), teammates(assessment, student)
    new = _new_team(assessment, to) if isinstance(to, str) else to
    if new == old:
        return new
    if new and not assessment.teams.filter(id=new.id).exists():
        raise Refused(f"{new} is no longer a team of {assessment}.")
    move = f"from {old or 'no team'} to {new or 'no team'}"
    audit.record(by, f"Moved {student} {move} in {assessment}", why)
    if old:
        _remove(old, student)
    if new:
        _add(assessment, new, student)
    students = list({*before, *teammates(assessment, student)})
    reassigned.send(Team, assessment=assessment, students=students)
    return new
