"""Send a file to a task on a running site. It needs no data folder, and never starts Django."""

import argparse
import json

import heldout
from courseware.refusal import Refused
from grader.commands.terminal import printable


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
        result = heldout.submit(
            args.file, wait=not args.no_wait, allow_http=args.allow_http, **options
        )
    except heldout.Problem as problem:
        raise Refused(printable(str(problem), "\n")) from problem
    print(json.dumps(result.data) if args.json else printable(str(result), "\n\t"))
    return 0
