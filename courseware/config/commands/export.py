"""`heldout export`: write a course's content out as a course folder."""

import argparse
from pathlib import Path

from courseware.config.commands.load import find_course
from courseware.refusal import Refused


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="COURSE_DIR", help="a new or empty folder")
    parser.add_argument("--course", type=int, metavar="ID", required=True)


def run(args: argparse.Namespace) -> int:
    from courseware.config import bootstrap

    bootstrap.start_django()
    bootstrap.migrate()
    from courseware.assessments.loading import authored_course
    from grader.authoring.export import export_course

    if args.folder.exists() and any(args.folder.iterdir()):
        raise Refused(f"{args.folder} is not empty. Name a new folder.")
    course = find_course(args.course)
    folder = authored_course(course)
    try:
        export_course(folder, args.folder)
    except ValueError as error:
        raise Refused(str(error)) from error
    for row in course.assessments.exclude(slug__in=[spec.slug for spec in folder.assessments]):
        print(f"Left out {row}: it names something that is retired.")
    print(f"Wrote {args.folder}.")
    return 0
