"""Finding the task that a student means."""

import os
import re
from typing import Any, NamedTuple

from heldout.problem import Problem
from heldout.site import Site

EXACT = re.compile(r"(\d+)/([-\w]+)/([-\w]+)", re.ASCII)
PASTED = re.compile(r"/c/(\d+)/a/([-\w]+)/tasks/([-\w]+)", re.ASCII)
LISTED = 30

Listed = dict[str, Any]


class Task(NamedTuple):
    course: str
    assessment: str
    slug: str

    @property
    def path(self) -> str:
        return f"/courses/{self.course}/assessments/{self.assessment}/tasks/{self.slug}"

    def __str__(self) -> str:
        return "/".join(self)


def _task(listed: Listed) -> Task:
    return Task(str(listed["course"]), listed["assessment"], listed["slug"])


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _called(name: str, tasks: list[Listed]) -> list[Listed]:
    """Those with just this name, or else in an assessment of this name."""
    for keys in (("slug", "title"), ("assessment", "assessment_title")):
        if found := [t for t in tasks if any(_words(t[key]) == _words(name) for key in keys)]:
            return found
    return []


def _choices(lead: str, tasks: list[Listed]) -> Problem:
    if not tasks:
        return Problem(f"{lead} No task is open to you on this site.")
    lines = [
        f"  {_task(t)}   {t['title']}, in {t['assessment_title']}, {t['course_title']}"
        + " (closed)" * bool(t["closed"])
        for t in sorted(tasks, key=lambda each: bool(each["closed"]))[:LISTED]
    ]
    more = [f"  and {len(tasks) - LISTED} more"] * (len(tasks) > LISTED)
    return Problem("\n".join([f"{lead} Give one of these as the task:", *lines, *more]))


def find(site: Site, name: str | None, course: int | str | None, stem: str = "") -> Task:
    """With no name, it takes the task that the file's `stem` names, or the only one there is."""
    name = (name or os.environ.get("HELDOUT_TASK", "")).strip()
    if given := EXACT.fullmatch(name) or PASTED.search(name):
        return Task(*given.groups())
    course = course or os.environ.get("HELDOUT_COURSE") or None
    tasks = site.listing("/tasks", q=name, course=course)
    if name and not tasks:
        raise _choices(f"No task is called “{name}”.", site.listing("/tasks", course=course))
    exactly = _called(name or stem, tasks)
    fitting = exactly or tasks
    if exactly:  # last year's course may have it too
        fitting = [task for task in fitting if not task["closed"]] or fitting
    if len(fitting) != 1:
        raise _choices(f"“{name}” fits several tasks." if name else "Which task is it?", fitting)
    return _task(fitting[0])
