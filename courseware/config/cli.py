"""The `heldout` command.

A verb is a module with `add_arguments(parser)` and `run(args)`. Only the verb that is called is
imported, so that `--help` answers at once. Exit 0 means that the verb did its job, 1 that its input
was unusable, and 2 that the call was wrong.
"""

import argparse
import os
import sys
from importlib import import_module

from courseware.refusal import Refused

SITE = "courseware.config.commands"
VERBS = {
    "up": (SITE, "Set up what is missing, and run the web server and a worker."),
    "web": (SITE, "Run the web server alone."),
    "worker": (SITE, "Run a worker alone."),
    "grade": ("grader.commands", "Grade files against a task, in the sandbox."),
    "validate": ("grader.commands", "Check a course folder."),
    "convert": (
        "grader.commands",
        "Turn a GIFT, Aiken, Moodle XML or QTI bank into question files.",
    ),
    "roster": (SITE, "Show who a roster file holds, and enrol them with --course."),
    "load": (SITE, "Load a course folder into a new or an existing course."),
    "export": (SITE, "Write a course out as a folder."),
    "submit": (SITE, "Send a file to a task on a running site, and show its result."),
    "backup": (SITE, "Write everything that the site stores to one file, even while it serves."),
    "restore": (SITE, "Fill an empty site from a backup."),
    "doctor": (SITE, "Check the sandbox, database, broker, storage and mail."),
    "person": (SITE, "Export or erase what the site holds about one person."),
    "manage": (SITE, "Run one of Django's own commands."),
}


def _parser(called: str | None) -> argparse.ArgumentParser:
    data = argparse.ArgumentParser(add_help=False)
    data.add_argument(
        "--data",
        metavar="DIR",
        default=argparse.SUPPRESS,
        help="the data folder (default: $HELDOUT_DATA, or ~/.local/share/heldout)",
    )
    parser = argparse.ArgumentParser(
        prog="heldout", description="Quizzes, exams and model tasks.", parents=[data]
    )
    verbs = parser.add_subparsers(dest="verb", required=True, metavar="VERB")
    for name, (package, summary) in VERBS.items():
        verb = verbs.add_parser(name, help=summary, description=summary, parents=[data])
        if name == called:
            module = import_module(f"{package}.{name}")
            module.add_arguments(verb)
            verb.set_defaults(run=module.run)
    return parser


def called_verb(argv: list[str]) -> str | None:
    pairs = zip(["", *argv], argv, strict=False)
    return next((word for before, word in pairs if before != "--data" and word[:1] != "-"), None)


def _in_words(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and not error.filename2:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    args = _parser(called_verb(argv)).parse_args(argv)
    os.environ["DJANGO_SETTINGS_MODULE"] = "courseware.config.settings"
    if "data" in args:
        os.environ["HELDOUT_DATA"] = args.data
    try:
        return int(args.run(args))
    except (Refused, OSError) as error:
        print(f"heldout: {_in_words(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
