"""The analysis of one task: its troubles, and its near-identical submissions."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from courseware import files
from courseware.analysis.findings import TaskFindings
from courseware.analysis.similarity import Program, alike
from courseware.analysis.troubles import by_students, troubles
from courseware.assessments.models import Assessment
from courseware.bank.models import Task
from courseware.gradebook.cells import no_penalty
from courseware.grading import counting
from courseware.grading.entrants import memberships
from grader.grading.limits import code_text, is_table

MAX_PAIRS = 100
FETCHES = 4
STARTERS = ("starter.py", "starter.ipynb")


def _code(named: set[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """By name and digest. Several are fetched at once, since each may be a request to S3."""
    with ThreadPoolExecutor(FETCHES) as pool:
        texts = pool.map(lambda each: code_text(each[0], files.get(each[1])), named)
        return dict(zip(named, texts, strict=True))


def _programs(task: Task) -> list[Program]:
    """For each student or team, the pick or the best submission, or else the latest."""
    submissions = by_students(task)
    entries = counting.entries(submissions)
    team_of = memberships(list(Assessment.objects.filter(id__in=submissions.values("assessment"))))
    members, made = defaultdict(set), defaultdict(list)
    for (student, _), joined in team_of.items():
        members[joined].add(student)
    for entry in entries:
        team = entry.team or team_of.get((entry.student, entry.assessment), 0)
        made[entry.assessment, team, 0 if team else entry.student].append(entry)
    stored = {pk: (name, file) for pk, name, file in submissions.values_list("id", "name", "file")}
    wanted = []
    for (_, team, _), own in made.items():
        chosen = counting.counted(own, no_penalty) or own[-1]
        if not is_table(stored[chosen.id][0]):
            wanted.append((chosen.id, frozenset(members[team] | {entry.student for entry in own})))
    code = _code({stored[submission] for submission, _ in wanted})
    return [Program(each, authors, code[stored[each]]) for each, authors in sorted(wanted)]


def _starters(task: Task) -> list[str]:
    """Of every version, since students keep what they downloaded."""
    versions = task.versions.values_list("sources", flat=True)
    given = {(name, sources[name]) for sources in versions for name in STARTERS if name in sources}
    return [code_text(name, files.get(digest)) for name, digest in given]


def analyse(task: Task) -> TaskFindings:
    programs = _programs(task)
    pairs = alike(programs, _starters(task))
    return TaskFindings(troubles(task), len(programs), len(pairs), tuple(pairs[:MAX_PAIRS]))
