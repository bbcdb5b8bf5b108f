"""Check a course folder: its files, its generators over many seeds, and its tasks."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from grader.commands.terminal import printable
from grader.contract import AuthorError, Problem

_MAX_SEEDS = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("course_dir", type=Path, metavar="COURSE_DIR", help="holds course.toml")
    add("--only", default="", metavar="TEXT", help="check just the files whose path contains it")
    add("--seeds", type=_count, metavar="N", help="run each generator on this many (default 100)")
    add("--unconfined", action="store_true", help="run your own generators without the sandbox")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--show", metavar="SLUG", help="print a few variants of one question")
    output.add_argument("--json", action="store_true", help="print the outcome as JSON")


def run(args: argparse.Namespace) -> int:
    from grader.authoring.validation import SEEDS, Verdict, validate
    from grader.sandbox import SandboxFailure

    try:
        if args.show:
            return _show(args)
        seeds, confined = args.seeds or SEEDS, not args.unconfined
        verdict = validate(args.course_dir, only=args.only, seeds=seeds, confined=confined)
    except AuthorError as error:
        verdict = Verdict(errors=error.problems)
    except SandboxFailure as error:
        message = f"{error} If you trust this folder, --unconfined checks all but its tasks."
        verdict = Verdict(errors=(Problem(str(args.course_dir), "", message),))
    for problem in verdict.warnings:
        print(printable(f"warning: {problem}", "\n"), file=sys.stderr)
    for problem in verdict.errors:
        print(printable(f"error: {problem}", "\n"), file=sys.stderr)
    if args.json:
        print(json.dumps(asdict(verdict)))
    else:
        print(
            f"Questions: {verdict.questions} (generators: {verdict.generators}). "
            f"Tasks: {verdict.tasks}. "
            f"Errors: {len(verdict.errors)}. Warnings: {len(verdict.warnings)}."
        )
    return 1 if verdict.errors else 0


def _show(args: argparse.Namespace) -> int:
    from grader.authoring.folder import survey
    from grader.authoring.preview import preview
    from grader.sandbox import Sandbox

    found = survey(args.course_dir)
    question = next((each for each in found.course.questions if each.slug == args.show), None)
    if question is None:
        origin = found.origins.get(args.show)
        causes = [each for each in found.problems if origin is None or each.file == origin.file]
        absent = Problem("", "", f'the course has no sound question "{args.show}"')
        raise AuthorError(*causes, absent)
    with Sandbox(hidden=[args.course_dir]) as sandbox:
        texts = preview(question, None if args.unconfined else sandbox)
    if not texts:
        raise AuthorError(Problem(*found.origins[args.show], "every draw was discarded"))
    print(printable("\n\n".join(texts), "\n"))
    return 0


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= _MAX_SEEDS:
        raise argparse.ArgumentTypeError(f"expected a number from 1 to {_MAX_SEEDS}, not {text!r}")
    return int(text)
