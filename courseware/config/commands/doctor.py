"""`heldout doctor`: check each part of a site, and say how to mend what is broken."""

import argparse
import json
import os
import sys
import textwrap
from dataclasses import asdict

from courseware.config.doctor.examining import Part, examine
from courseware.config.doctor.findings import State

PARTS = ("sandbox", "database", "broker", "storage", "mail", "workers", "address")


def _seconds(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= 3600:
        raise argparse.ArgumentTypeError("give a number from 1 to 3600")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--mail-to", default="", metavar="ADDRESS", help="send a test message")
    parser.add_argument(
        "--only", choices=PARTS, action="append", default=[], help="check this part; may repeat"
    )
    parser.add_argument(
        "--timeout",
        type=_seconds,
        default=60,
        metavar="SECONDS",
        help="give up after (%(default)s)",
    )


def _show(part: Part) -> None:
    head = f"{part.state.upper() if part.state is State.BROKEN else part.state:<8} {part.name:<9} "
    margin = " " * len(head)
    wrap = textwrap.TextWrapper(100, head, margin, break_long_words=False, break_on_hyphens=False)
    print(wrap.fill(part.found))
    if part.mend:
        wrap.initial_indent = margin
        print(wrap.fill(f"To mend: {part.mend}"))


def run(args: argparse.Namespace) -> int:
    parts = examine(args.timeout, args.mail_to, args.only)
    healthy = all(part.state is not State.BROKEN for part in parts)
    if args.json:
        print(json.dumps({"ok": healthy, "checks": list(map(asdict, parts))}))
    else:
        for part in parts:
            _show(part)
    sys.stdout.flush()
    os._exit(0 if healthy else 1)  # an orderly exit would wait for a client that hangs
