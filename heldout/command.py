"""`heldout submit`. Where the client is installed alone, it is the command's only verb."""

import argparse
import json
import re
import sys

from heldout.problem import Problem
from heldout.work import submit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a script, a notebook or a table")
    parser.add_argument("--site", metavar="URL", help="its address (default: $HELDOUT_SITE)")
    parser.add_argument(
        "--task", metavar="NAME", help="words of its name, or its address (default: $HELDOUT_TASK)"
    )
    parser.add_argument(
        "--course", metavar="ID", help="look only in this course (default: $HELDOUT_COURSE)"
    )
    parser.add_argument(
        "--token", help="others on this machine can see it here (default: $HELDOUT_TOKEN, or ask)"
    )
    parser.add_argument("--check", action="store_true", help="try it for free, without hidden rows")
    parser.add_argument("--json", action="store_true", help="print the API's reply on one line")
    parser.add_argument("--no-wait", action="store_true", help="stop once it is stored")
    parser.add_argument(
        "--allow-http", action="store_true", help="send the token unencrypted to another machine"
    )


def run(args: argparse.Namespace) -> int:
    options = {name: getattr(args, name) for name in ("site", "task", "course", "token", "check")}
    try:
        result = submit(args.file, wait=not args.no_wait, allow_http=args.allow_http, **options)
    except Problem as problem:
        print(_harmless(f"heldout: {problem}"), file=sys.stderr)
        return 1
    print(json.dumps(result.data) if args.json else _harmless(str(result)))
    return 0


def _harmless(text: str) -> str:
    """A submission's output can't steer the terminal, or hold what it can't encode."""
    encoding = sys.stdout.encoding or "utf-8"
    plain = re.sub(r"[\0-\x08\x0b-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text)
    return plain.encode(encoding, "backslashreplace").decode(encoding)


def main() -> int:
    parser = argparse.ArgumentParser(prog="heldout")
    verbs = parser.add_subparsers(required=True, metavar="VERB")
    add_arguments(verbs.add_parser("submit", help="Send a file to a task, and show its result."))
    try:
        return run(parser.parse_args())
    except KeyboardInterrupt:
        return 130
