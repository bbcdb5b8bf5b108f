"""Function exercises, from outside the sandbox.

Each function has a run of its own and an equal share of the time, so one that loops or crashes
takes no other with it. Private cases go in only after the public results are back, so nothing that
is shown depends on them. A function earns its share of the mark by passing every case.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from grader.contract import FunctionOutcome, Mode, Report, Result, Standing, Status, Task
from grader.grading import cases as comparing
from grader.grading import messages, runs, sealed
from grader.grading.cases import ByPart, Cases
from grader.harness import orders, wire
from grader.harness.plots import MAX_PLOTS
from grader.harness.source import Program
from grader.harness.values import MAX_DEPTH, spell
from grader.sandbox import Sandbox

RESULT_BYTES = 4 * 1024**2  # of one function, for one set of cases
_TAGS = ("dict", "set", "other")


@dataclass
class Attempt:
    """What one function returned. A part that is absent was not run, or not finished."""

    shown: Report = field(default_factory=lambda: Report(Status.SCORED))
    values: ByPart = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)  # by part
    reached_hidden: bool = False


def attempt_all(
    sandbox: Sandbox, task: Task, cases: Cases, program: Program, seed: int, hidden: bool
) -> dict[str, Attempt]:
    """Raises Halt if the file itself can't be run."""
    limits = replace(task.limits, seconds=task.limits.seconds / len(task.functions))
    attempts: dict[str, Attempt] = {}
    for name in task.functions:
        order = orders.FunctionOrder(
            program, seed, task.forbid, function=name, quiet=bool(attempts)
        )
        opening = [orders.pack(order), wire.dumps(cases.arguments[name]["examples"])]
        attempt, loaded = Attempt(), False
        try:
            with runs.begin(sandbox, "functions", limits, opening, RESULT_BYTES) as run:
                loaded = bool(run.expect(messages.Signal))
                run.send(orders.GO_ON)
                _converse(run, attempt, name, cases, program, hidden)
        except runs.Halt as halt:
            if not (loaded or attempts):
                raise
            part = next(part for part in comparing.PARTS if part not in attempt.values)
            attempt.faults[part] = halt.report.message.replace("hidden rows", "hidden cases")
            attempt.shown = attempt.shown if halt.reached_hidden else halt.report
        attempts[name] = attempt
    return attempts


def _converse(
    run: runs.Run, attempt: Attempt, name: str, cases: Cases, program: Program, hidden: bool
) -> None:
    for part, arguments in cases.arguments[name].items():
        if part == "examples":
            calls = run.expect(messages.Opened).results
            attempt.shown = replace(run.shown, status=Status.SCORED)
        elif hidden and not (cases.expected and _wrong(attempt.values, cases, name, "examples")):
            attempt.reached_hidden = True
            run.send_hidden(wire.dumps(arguments))
            calls = run.expect(messages.Hidden).results
        else:
            return
        if len(calls) != len(arguments):
            raise run.garbled()
        attempt.values[part] = [_bounded(call.value) for call in calls]
        if failure := next((call.failure for call in calls if call.failure), None):
            attempt.faults[part] = sealed.describe(failure, program, "a hidden case")


def grade(
    sandbox: Sandbox, task: Task, cases: Cases, program: Program, seed: int, mode: Mode
) -> Result:
    attempts = attempt_all(sandbox, task, cases, program, seed, hidden=mode is not Mode.CHECK)
    reports = [attempt.shown for attempt in attempts.values()]
    shown = Report(
        Status.SCORED,
        traceback="\n\n".join(report.traceback for report in reports if report.traceback),
        log="".join(report.log for report in reports),
        plots=tuple(plot for report in reports for plot in report.plots)[:MAX_PLOTS],
        diagnoses=tuple(dict.fromkeys(hint for report in reports for hint in report.diagnoses)),
    )
    stored = {name: {"values": a.values, "faults": a.faults} for name, a in attempts.items()}
    reached_hidden = any(attempt.reached_hidden for attempt in attempts.values())
    ran = any("examples" in attempt.values for attempt in attempts.values())
    if ran and (reached_hidden or mode is Mode.SCORE):
        return replace(score(cases, shown, stored), reached_hidden=reached_hidden)

    outcomes = tuple(_outcome(cases, name, stored[name], ["examples"]) for name in stored)
    if not ran:
        worst = next((r for r in reports if r.status is not Status.INVALID), reports[0])
        status, message = worst.status, " ".join(f"{o.name}: {o.message}" for o in outcomes)
    elif mode is Mode.CHECK:
        status, message = Status.CHECKED, _tally(outcomes, "the examples")
    else:
        status, message = Status.INVALID, "No function passes its examples yet."
    return Result(replace(shown, status=status, message=message, functions=outcomes))


def score(cases: Cases, shown: Report, stored: dict[str, Any]) -> Result:
    def judge(*parts: str) -> tuple[FunctionOutcome, ...]:
        return tuple(_outcome(cases, name, stored[name], parts) for name in cases.arguments)

    judged = {
        "train": judge("examples"),
        "public": judge("examples", "public"),
        "private": judge(*comparing.PARTS),
    }
    share = {on: sum(o.passed for o in each) / len(each) for on, each in judged.items()}
    report = replace(
        shown,
        message=_tally(judged["public"], "the examples and the public cases"),
        functions=judged["public"],
        public=Standing(cases.count("public"), {}, mark=share["public"]),
    )
    return Result(
        report,
        reached_hidden=True,
        metrics={on: {"passed": s} for on, s in (share | {"hidden": share["private"]}).items()},
        private=Standing(cases.count("private"), {}, mark=share["private"]),
        predictions=wire.dumps(stored),
    )


def lacks_results(cases: Cases, stored: dict[str, Any]) -> bool:
    """Whether a function that now passes its examples was never tried on the other cases."""
    return any(
        not (kept["faults"] or "public" in kept["values"])
        and not _wrong(kept["values"], cases, name, "examples")
        for name, kept in stored.items()
    )


def _outcome(
    cases: Cases, name: str, kept: dict[str, Any], parts: Iterable[str]
) -> FunctionOutcome:
    for part in parts:
        if part in kept["faults"] or part not in kept["values"]:
            return FunctionOutcome(name, False, kept["faults"].get(part, "It was not run."))
        if wrong := _wrong(kept["values"], cases, name, part):
            if part == "examples":
                return FunctionOutcome(name, False, _examples(cases, name, kept, wrong))
            message = (
                f"It passes the examples, but not {len(wrong)} of {len(kept['values'][part])} "
                f"{part} cases. Think of other sizes, ties, zeros and negative numbers."
            )
            return FunctionOutcome(name, False, message)
    return FunctionOutcome(name, True, _examples(cases, name, kept, range(comparing.EXAMPLES)))


def _examples(cases: Cases, name: str, kept: dict[str, Any], which: Iterable[int]) -> str:
    lines = []
    for index in which:
        call = ", ".join(map(spell, cases.arguments[name]["examples"][index]))
        expected = spell(cases.expected[name]["examples"][index])
        actual = spell(kept["values"]["examples"][index])
        lines.append(f"{name}({call}): expected {expected}, got {actual}.")
    return messages.storable("\n".join(lines))


def _wrong(values: ByPart, cases: Cases, name: str, part: str) -> list[int]:
    pairs = zip(values[part], cases.expected[name][part], strict=True)
    return [index for index, pair in enumerate(pairs) if not comparing.agree(*pair)]


def _tally(outcomes: tuple[FunctionOutcome, ...], on: str) -> str:
    return f"Functions that pass {on}: {sum(o.passed for o in outcomes)} of {len(outcomes)}."


def _bounded(value: Any, depth: int = 0) -> Any:
    """A result as it is stored: nested no deeper than the harness would have made it."""
    if isinstance(value, str | int | float | None):
        return value
    if depth < 3 * MAX_DEPTH and isinstance(value, list):
        return [_bounded(item, depth + 1) for item in value]
    if depth < 3 * MAX_DEPTH and isinstance(value, dict) and value.keys() <= set(_TAGS):
        return {key: _bounded(item, depth + 1) for key, item in value.items()}
    return {"other": "unknown"}
