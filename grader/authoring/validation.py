"""Checking a whole course folder, with every problem reported at once."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from grader import questions
from grader.authoring import trials, variants
from grader.authoring.course import Course, Question, TaskFolder
from grader.authoring.folder import Survey, survey
from grader.authoring.proofreading import text_slips
from grader.authoring.trials import Remark, warning
from grader.contract import AuthorError, Problem
from grader.sandbox import Sandbox
lazy from grader.grading import Grader

SEEDS = 100


@dataclass(frozen=True)
class Verdict:
    questions: int = 0  # generators included
    generators: int = 0
    tasks: int = 0
    errors: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = ()


def validate(
    path: str | Path,
    *,
    only: str = "",
    seeds: int = SEEDS,
    grader: Grader | None = None,
    confined: bool = True,
) -> Verdict:
    """Check the files whose path contains `only`. Raises SandboxFailure if code can't be confined.

    Without a grader it starts what it needs. Unconfined, it runs generators here, and no task.
    """
    try:
        found = survey(Path(path))
    except AuthorError as error:
        return Verdict(errors=error.problems)
    course = _chosen(found, only)
    remarks = [Remark(problem) for problem in found.problems if _bears_on(problem, only)]
    if not (remarks or course.units or course.questions or course.tasks or course.assessments):
        message = f'no path contains "{only}"' if only else "the course is empty"
        remarks.append(Remark(Problem("course.toml", "", message), error=bool(only)))
    with ExitStack() as stack:
        if confined and course.tasks and grader is None:
            grader = stack.enter_context(Grader(hidden=[path]))
        sandbox = grader.sandbox if grader else stack.enter_context(Sandbox(hidden=[path]))
        checks = [_notes(course, found), _twins(course.questions, found)]
        checks += [_task(task, grader if confined else None) for task in course.tasks]
        for question in course.questions:
            origin = found.origins[question.slug]
            checks.append(
                trials.try_generator(question, origin, seeds, sandbox if confined else None)
                if question.generated
                else trials.try_fixed(question, origin)
            )
        # Each check is lazy, and most of its time is spent waiting for the sandbox.
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4) if confined else 1)
        stack.callback(pool.shutdown, cancel_futures=True)
        remarks += chain.from_iterable(pool.map(lambda check: list(check), checks))
    remarks.sort(key=lambda remark: remark.problem.file)
    return Verdict(
        questions=len(course.questions),
        generators=sum(question.generated for question in course.questions),
        tasks=len(course.tasks),
        errors=tuple(remark.problem for remark in remarks if remark.error),
        warnings=tuple(remark.problem for remark in remarks if not remark.error),
    )


def _chosen(found: Survey, only: str) -> Course:
    course = found.course
    return replace(
        course,
        units=tuple(u for u in course.units if only in f"{found.folders[u.slug]}/note.md"),
        questions=tuple(q for q in course.questions if only in found.origins[q.slug].file),
        tasks=tuple(task for task in course.tasks if only in f"tasks/{task.slug}/"),
        assessments=tuple(a for a in course.assessments if only in f"assessments/{a.slug}.toml"),
    )


def _bears_on(problem: Problem, only: str) -> bool:
    return only in problem.file or problem.file == "course.toml"


def _notes(course: Course, found: Survey) -> Iterator[Remark]:
    used = {question.topic for question in found.course.questions}
    for unit in course.units:
        folder = found.folders[unit.slug]
        yield from (
            Remark(Problem(f"{folder}/note.md", "", each)) for each in text_slips(unit.note)
        )
        for topic in unit.topics:
            if topic not in used:
                yield warning(f"{folder}/unit.toml", f"topics.{topic}", "it has no question")


def _twins(chosen: tuple[Question, ...], found: Survey) -> Iterator[Remark]:
    """A copy in the practice pool would give a graded question away."""
    twins: dict[str, list[Question]] = {}
    for question in found.course.questions:
        if not question.generated:
            twins.setdefault(questions.identity(variants.fixed(question)), []).append(question)
    slugs = {question.slug for question in chosen}
    for first, *copies in twins.values():
        for copy in copies:
            if slugs & {first.slug, copy.slug}:
                problem = Problem(*found.origins[copy.slug], f"it asks the same as {first.slug}")
                yield Remark(problem, error=first.use != copy.use)


def _task(task: TaskFolder, grader: Grader | None) -> Iterator[Remark]:
    folder = f"tasks/{task.slug}"
    if grader is None:
        yield warning(folder, "", "it was not run, because tasks need the sandbox")
        return
    for problem, error in trials.try_task(task, grader):
        yield Remark(replace(problem, file=f"{folder}/{problem.file}"), error)
