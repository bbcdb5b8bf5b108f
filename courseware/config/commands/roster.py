"""`heldout roster`: show who a roster file holds and, with --course, enrol them."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from courseware.refusal import Refused
from courseware.rosters import reading
from courseware.rosters.headings import DETAILS, Mapping, plain
from grader.datasets.limits import LISTS
from grader.datasets.rows import Table

SHOWN = ("first_name", "last_name", "email", "username", "student_id")


def _column(text: str) -> tuple[str, str]:
    detail, equals, column = text.partition("=")
    if not equals or detail not in DETAILS:
        raise argparse.ArgumentTypeError(f"write DETAIL=COLUMN, with one of {', '.join(DETAILS)}")
    return detail, column


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="CSV, tab-separated text or xlsx")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--column",
        type=_column,
        action="append",
        default=[],
        metavar="DETAIL=COLUMN",
        help="read a detail from the column with this heading or number, as in email=3",
    )
    parser.add_argument("--course", type=int, metavar="ID", help="enrol them in this course")
    parser.add_argument("--drop", action="store_true", help="with --course: drop those left out")


def _mapping(table: Table, asked: list[tuple[str, str]]) -> Mapping:
    mapping, names = reading.guess(table), [plain(name) for name in table.header]
    for detail, column in asked:
        mapping.pop(detail, None)
        if not column:
            continue
        if plain(column) in names:
            at = names.index(plain(column))
        elif column in map(str, range(1, len(names) + 1)):
            at = int(column) - 1
        else:
            raise Refused(f"There is no column {column}. There are: {', '.join(table.header)}.")
        mapping = {other: n for other, n in mapping.items() if n != at} | {detail: at}
    return mapping


def _enrol(args: argparse.Namespace, content: bytes, mapping: Mapping) -> dict[str, Any]:
    from courseware.config import bootstrap

    bootstrap.start_django()
    bootstrap.migrate()
    from courseware.config.commands.load import find_course
    from courseware.rosters.at_once import import_now

    return import_now(find_course(args.course), args.file.name, content, mapping, args.drop)


def _print(report: dict[str, Any]) -> None:
    rows = [[DETAILS[name] for name in SHOWN], *(list(p.values()) for p in report["people"])]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())
    print(f"\n{len(report['people']):,} found, {len(report['skipped']):,} skipped.")
    for note in (*report["skipped"], *report["warnings"]):
        print(f"{note['where']}: {note['reason']}", file=sys.stderr)
    if counts := report.get("enrolled"):
        print(", ".join(f"{count:,} {name}" for name, count in counts.items()) + ".")


def run(args: argparse.Namespace) -> int:
    if args.drop and args.course is None:
        raise Refused("--drop needs --course. Nobody was dropped.")
    with args.file.open("rb") as file:
        content = file.read(LISTS.size + 1)
    table = reading.table_of(content)
    mapping = _mapping(table, args.column)
    roster = reading.read(table, mapping)
    report: dict[str, Any] = {
        "people": [{key: getattr(one, key) for key in SHOWN} for one in roster.people.values()],
        "skipped": [{"where": note.where, "reason": note.reason} for note in roster.skipped],
        "warnings": [{"where": note.where, "reason": note.reason} for note in roster.warnings],
    }
    if args.course is not None:
        report |= _enrol(args, content, mapping)
    if args.json:
        print(json.dumps(report))
    else:
        _print(report)
    return 0
