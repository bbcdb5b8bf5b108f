"""The commonest errors and diagnoses in a task's runs, checks included."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from courseware.analysis.findings import Trouble, Troubles
from courseware.bank.models import Task
from courseware.courses.models import Role
from courseware.grading.models import Submission
from grader.contract import Owner, Status

MAX_LISTED = 10
MAX_WORDS = 160  # characters
WORKED = (Status.SCORED, Status.CHECKED)
_EXCEPTION = re.compile(r"^(?:\w+\.)*(\w*(?:Error|Exception))(?::.*)?$", re.MULTILINE)
_PARTICULARS = re.compile(r"\d[\d.,]*|'[^']*'|\"[^\"]*\"|“[^”]*”")


class Case(NamedTuple):
    kind: str  # the same for cases that differ only in their particulars
    words: str
    student: int
    submission: int


def by_students(task: Task) -> QuerySet[Submission]:
    return task.submissions.filter(student__role=Role.STUDENT, student__active=True)


def _errors(status: Status, message: str, traceback: str, functions: Any) -> Iterator[list[str]]:
    """Each as its kind and its words."""
    for function in functions or ():
        if not function["passed"]:
            yield [f"The function {function['name']} fails"] * 2
    if status not in WORKED:
        if raised := list(_EXCEPTION.finditer(traceback)):
            line = raised[-1][0][:MAX_WORDS]
        else:
            line = message.partition("\n")[0][:MAX_WORDS] or status.value
        yield [_PARTICULARS.sub("", line), line]


def _commonest(cases: list[Case]) -> tuple[Trouble, ...]:
    kinds = defaultdict(list)
    for case in cases:
        kinds[case.kind].append(case)
    found = []
    for alike in kinds.values():
        words = Counter(case.words for case in alike).most_common(1)[0][0]
        example = max(case.submission for case in alike if case.words == words)
        students, runs = {case.student for case in alike}, {case.submission for case in alike}
        found.append(Trouble(words, len(students), len(runs), example))
    return tuple(sorted(found, key=lambda t: (-t.students, -t.times, t.what))[:MAX_LISTED])


def troubles(task: Task) -> Troubles:
    own = [status for status in Status if status.owner is Owner.STUDENT]
    keys = ("message", "traceback", "functions", "diagnoses")
    rows = by_students(task).filter(result__status__in=own)
    reports = rows.values_list("id", "student", "result__status", "result__report_data")
    errors, diagnoses, tried, scored = [], [], set(), set()
    for run, student, status, report in reports.iterator(200):  # their plots are large
        message, traceback, functions, told = map(report.get, keys)
        tried.add(student)
        if status == Status.SCORED:
            scored.add(student)
        for kind, words in _errors(Status(status), str(message), str(traceback), functions):
            errors.append(Case(kind, words, student, run))
        diagnoses += [Case(d["code"], d["title"][:MAX_WORDS], student, run) for d in told or ()]
    counts = len(tried), len(tried - scored)
    return Troubles(task.slug, task.title, *counts, _commonest(errors), _commonest(diagnoses))
