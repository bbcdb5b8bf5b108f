"""Turn a GIFT, Aiken, Moodle XML or QTI 1.2 file into question files."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from grader.commands.terminal import printable

if TYPE_CHECKING:
    from grader.authoring.banks import Bank


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bank_file", type=Path, metavar="BANK_FILE", help="its format is told from its content")
    add("--out", type=Path, metavar="DIR", help="write a course folder here; without it, preview")
    add("--use", choices=("practice", "graded", "exam"), default="graded", help="default: graded")
    add("--json", action="store_true", help="print the questions as JSON")


def run(args: argparse.Namespace) -> int:
    from grader.authoring.banks import BankError, course_of, read_bank
    from grader.authoring.banks.limits import MAX_BYTES
    from grader.authoring.export import export_course

    try:
        with args.bank_file.open("rb") as opened:
            bank = read_bank(args.bank_file.name, opened.read(MAX_BYTES + 1))
        if args.out:
            export_course(course_of(bank, use=args.use), args.out)
    except (BankError, OSError) as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        return 1
    for each in bank.skipped:
        print(printable(f"skipped: {each.where}: {each.reason}"), file=sys.stderr)
    for warning in bank.warnings:
        print(printable(f"warning: {warning}"), file=sys.stderr)
    print(_as_json(bank) if args.json else _summary(bank, args.out))
    return 0


def _as_json(bank: Bank) -> str:
    questions = [
        {**each.content, "title": each.title, "category": each.category, "points": each.points}
        for each in bank.questions
    ]
    skipped = [asdict(each) for each in bank.skipped]
    return json.dumps({"questions": questions, "skipped": skipped, "warnings": bank.warnings})


def _summary(bank: Bank, out: Path | None) -> str:
    counts = (
        f"{bank.format}. Questions: {len(bank.questions)}. Skipped: {len(bank.skipped)}. "
        f"Warnings: {len(bank.warnings)}."
    )
    if out:
        return f"{counts} Written to {out}."
    lines = [printable(f"{each.content['kind']:<13}{each.title}") for each in bank.questions]
    return "\n".join([*lines, f"{counts} Nothing was written: add --out DIR."])
