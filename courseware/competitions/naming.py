"""What the entrants on one page of a leaderboard are called."""

from collections.abc import Sequence

from courseware.assessments.models import Assessment
from courseware.bank.models import Task
from courseware.competitions.aliases import Aliases
from courseware.competitions.contenders import Contender
from courseware.courses.models import Enrolment


def aliases(assessment: Assessment, task: Task, listed: Sequence[Contender]) -> dict[int, str]:
    """By submission. A team's own name might give its members away, so it has an alias too."""
    names = Aliases(assessment, task)
    firsts = Enrolment.objects.filter(id__in=[each.members[0] for each in listed])
    seats = dict(firsts.values_list("id", "seat"))
    return {
        each.entry.id: f"Team {names.of(each.team)}"
        if each.team
        else names.of(seats[each.members[0]])
        for each in listed
    }


def names(assessment: Assessment, listed: Sequence[Contender]) -> dict[int, str]:
    teams = dict(
        assessment.teams.filter(id__in=[c.team or 0 for c in listed]).values_list("id", "name")
    )
    people = Enrolment.objects.select_related("user").in_bulk([c.members[0] for c in listed])
    return {
        each.entry.id: teams[each.team] if each.team else str(people[each.members[0]])
        for each in listed
    }
