"""Grade files against a task's folder, in the sandbox and with no database."""

import argparse
import json
import math
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from grader.commands.terminal import printable
from grader.contract import AuthorError, Report, Result, Standing, Status

_SETS = ("train", "public", "private", "hidden")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task_dir", type=Path, metavar="TASK_DIR", help="holds task.toml")
    parser.add_argument("files", nargs="+", metavar="FILE", help="a script, notebook or table")
    parser.add_argument("--seed", type=int, default=0, help="for the data and its split")
    parser.add_argument("--json", action="store_true", help="print one line of JSON a file")


def run(args: argparse.Namespace) -> int:
    from grader.authoring.tasks import load_task
    from grader.grading import Grader
    from grader.sandbox import SandboxFailure

    show = _print_json if args.json else _print_text
    if missing := [file for file in args.files if not Path(file).is_file()]:
        print(f"There is no such file: {', '.join(missing)}", file=sys.stderr)
        return 1
    try:
        folder = load_task(args.task_dir)
        with Grader(hidden=[args.task_dir]) as grader:
            prepared = grader.prepare(folder, args.seed)
            for finding in prepared.findings:
                print(printable(f"Audit: {finding.message}"), file=sys.stderr)
            for file in args.files:
                show(file, grader.grade_file(prepared, file))
    except (AuthorError, SandboxFailure) as error:
        print(printable(str(error), "\n"), file=sys.stderr)
        report = Report(Status.PLATFORM_ERROR, str(error))
        if isinstance(error, AuthorError):  # its words may quote hidden rows
            report = Report(Status.AUTHOR_ERROR, "The task could not be prepared.")
        for file in args.files if args.json else ():
            show(file, Result(report))
        return 1
    except OSError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


def _print_json(file: str, result: Result) -> None:
    line = {
        "file": file,
        "status": result.status,
        "seconds": result.seconds,
        "metrics": {rows: result.metrics.get(rows, {}) for rows in _SETS},
        "feedback": asdict(result.report),
        "mark": result.private.mark if result.private else None,
    }
    print(json.dumps(_finite(line)), flush=True)


def _finite(value: object) -> object:
    """JSON has no infinity."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _print_text(file: str, result: Result) -> None:
    body = textwrap.indent("\n".join(filter(None, _paragraphs(result))), "  ")
    text = f"{file}: {result.status} in {result.seconds:.2f} s\n{body}"
    print(printable(text, "\n\t"), flush=True)


def _paragraphs(result: Result) -> Iterator[str]:
    report = result.report
    yield report.message
    if report.train:
        yield "train    " + "  ".join(f"{key} {value:.4g}" for key, value in report.train.items())
    for rows, standing in (("public", report.public), ("private", result.private)):
        if standing:
            yield f"{rows:<9}{_standing(standing)}"
    for outcome in report.functions:
        yield f"{outcome.name}: " + ("passed" if outcome.passed else f"failed. {outcome.message}")
    yield report.traceback
    for hint in report.diagnoses:
        yield textwrap.fill(f"{hint.title}. {hint.advice}", 96)
        yield textwrap.indent(hint.fix, "    ")
    if report.plots:
        yield f"Plots: {len(report.plots)}. --json gives them as PNG images."
    if report.log.strip():
        yield "Output:\n" + textwrap.indent(report.log.rstrip(), "    ")


def _standing(standing: Standing) -> str:
    parts = []
    for key, score in standing.scores.items():
        bounded = score.low is not None and score.high is not None
        interval = f" ({score.low:.4g} to {score.high:.4g})" if bounded else ""
        parts.append(f"{key} {score.value:.4g}{interval}")
    return "  ".join(parts + ([] if standing.mark is None else [f"mark {standing.mark:.0%}"]))
