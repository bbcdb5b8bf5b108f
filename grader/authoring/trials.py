"""Trying a generator on many seeds, and a task on its own solutions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from grader import questions
from grader.authoring import variants
from grader.authoring.course import Question, TaskFolder
from grader.authoring.proofreading import slips
from grader.authoring.units import Origin
from grader.contract import AuthorError, Kind, Problem, Status
from grader.questions import Variant

if TYPE_CHECKING:
    from grader.grading import Grader, Prepared
    from grader.sandbox import Sandbox

ENOUGH_VARIANTS = 20  # fewer can't keep practice apart from graded work
_REPEATED_SEEDS = 8


class Remark(NamedTuple):
    problem: Problem
    error: bool = True


def warning(file: str, place: str, message: str) -> Remark:
    return Remark(Problem(file, place, message), error=False)


def try_fixed(question: Question, origin: Origin) -> Iterator[Remark]:
    variant = variants.fixed(question)
    for fault in slips(variant, generated=False):
        yield Remark(Problem(origin.file, origin.at(fault.key), fault.message))
    yield from _unexplained(variant, origin)


def try_generator(
    question: Question, origin: Origin, seeds: int, sandbox: Sandbox | None
) -> Iterator[Remark]:
    try:
        drawn = variants.outcomes(question, range(seeds), sandbox)
        made = {seed: outcome for seed, outcome in drawn if isinstance(outcome, Variant)}
        again = list(made)[:_REPEATED_SEEDS][::-1]
        remade = dict(variants.generate(question, again, sandbox))
    except AuthorError as error:
        yield from (Remark(replace(each, file=origin.file)) for each in error.problems)
        return
    if changed := [seed for seed in again if remade.get(seed) != made[seed]]:
        message = "this seed gave two different variants; take all chance from rng"
        yield Remark(Problem(origin.file, f"seed {changed[-1]}", message))
    first: dict[tuple[str, str], Problem] = {}  # one seed is enough to show each sort of slip
    for seed, variant in made.items():
        for fault in slips(variant, generated=True):
            problem = Problem(origin.file, f"seed {seed}, {fault.key}", fault.message)
            first.setdefault((fault.key, fault.message[:12]), problem)
    yield from map(Remark, first.values())
    yield from _discards(drawn, origin.file)
    yield from _variety(made, origin.file)
    if made:
        yield from _unexplained(next(iter(made.values())), origin)


def _discards(drawn: list[tuple[int, Variant | str]], file: str) -> Iterator[Remark]:
    reasons = Counter(outcome for _, outcome in drawn if isinstance(outcome, str))
    share = reasons.total() / len(drawn)
    if share > 0.5:
        counts = f"{reasons.total()} of {len(drawn)} draws were discarded"
        message = f"{counts}, most often because {reasons.most_common(1)[0][0]}"
        yield Remark(Problem(file, "generate", message), error=share > 0.8)


def _variety(made: dict[int, Variant], file: str) -> Iterator[Remark]:
    keys: dict[str, tuple[int, list[str]]] = {}
    for seed, variant in made.items():
        key = [each.key for each in questions.solution(variant, 0).sections]
        other, other_key = keys.setdefault(questions.identity(variant), (seed, key))
        if other_key != key:
            message = f"it asks the same as seed {other}, but has another key"
            yield Remark(Problem(file, f"seed {seed}", message))
            return
    if len(keys) < min(ENOUGH_VARIANTS, len(made) / 4):
        message = f"{len(made)} draws gave only {len(keys)} distinct variants"
        yield Remark(Problem(file, "generate", message))
    elif len(keys) >= ENOUGH_VARIANTS and len({tuple(key) for _, key in keys.values()}) == 1:
        yield warning(file, "generate", "every variant has the same key")


def _unexplained(variant: Variant, origin: Origin) -> Iterator[Remark]:
    if not any(each.explanation or each.rubric for each in questions.solution(variant, 0).sections):
        yield warning(origin.file, origin.at("explanation"), "there is no worked solution")


def try_task(task: TaskFolder, grader: Grader) -> Iterator[Remark]:
    """Files are named from the task's folder."""
    if "prompt.md" not in task.files:
        yield Remark(Problem("prompt.md", "", "this file is missing"))
    if "starter.py" not in task.files:
        yield warning("starter.py", "", "students will start from an empty file")
    if "reference.py" not in task.files and not task.task.thresholds:
        yield warning("reference.py", "", "without it or thresholds, the task gives no mark")
    try:
        prepared = grader.prepare(task, 0)
    except AuthorError as error:
        yield from map(Remark, error.problems)
        return
    for finding in prepared.findings:
        yield Remark(Problem("task.toml", finding.place, finding.message), finding.blocks)
    yield from _solutions(task, prepared, grader)


def _solutions(task: TaskFolder, prepared: Prepared, grader: Grader) -> Iterator[Remark]:
    names = [name for name in ("reference.py", "weak.py", "starter.py") if name in task.files]
    if task.task.kind is Kind.FUNCTION and task.task.forbid:
        names.remove("reference.py")  # it has run, and may use the libraries that students can't
    marks = {}
    for name in names:
        result = grader.grade(prepared, name, task.files[name])
        if result.status is not Status.SCORED:
            last_line = result.report.traceback.strip().rpartition("\n")[2]
            message = f"it is not scored ({result.status}): {result.report.message} {last_line}"
            yield Remark(Problem(name, "", message.strip()))
        elif result.private and result.private.mark is not None:
            marks[name] = result.private.mark
    for name, mark in marks.items():
        if (mark < 1) == (name == "reference.py"):
            rule = "full marks" if mark < 1 else "less than full marks"
            yield Remark(Problem(name, "", f"it earns {mark:.1%}, and should earn {rule}"))
    if {"starter.py", "weak.py"} <= marks.keys() and marks["starter.py"] >= marks["weak.py"]:
        earned = f"it earns {marks['weak.py']:.0%}, and the starter {marks['starter.py']:.0%}"
        yield warning("weak.py", "", f"{earned}; it should come between starter and reference")
