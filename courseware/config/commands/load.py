"""`heldout load`: check a course folder, show what it would change, and load it."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from courseware.refusal import Refused

if TYPE_CHECKING:
    from courseware.courses.models import Course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="COURSE_DIR")
    into = parser.add_mutually_exclusive_group(required=True)
    into.add_argument("--course", type=int, metavar="ID", help="update this course")
    into.add_argument("--instructor", metavar="USERNAME", help="make a new course for this account")
    parser.add_argument(
        "--overwrite", action="store_true", help="replace edits made in the browser"
    )
    parser.add_argument("--yes", action="store_true", help="update without asking")


def find_course(course_id: int) -> "Course":
    from courseware.courses.models import Course

    if course := Course.objects.filter(id=course_id).first():
        return course
    known = "; ".join(f"{course.id} is {course}" for course in Course.objects.order_by("id"))
    raise Refused(f"No course has the id {course_id}. {known or 'This site has no courses'}.")


def _new_course(username: str, title: str) -> "Course":
    from courseware.accounts.models import User
    from courseware.courses.people import create_course

    if user := User.objects.filter(username=User.normalize_username(username)).first():
        return create_course(user, title).course
    raise Refused(f"No account has the username {username}.")


def _agreed(args: argparse.Namespace) -> bool:
    if args.yes or args.instructor:
        return True
    return sys.stdin.isatty() and input("Load these changes? [y/N] ").strip().lower() in (
        "y",
        "yes",
    )


def run(args: argparse.Namespace) -> int:
    from courseware.config import bootstrap

    bootstrap.start_django()
    bootstrap.migrate()
    from courseware.assessments import loading
    from grader.authoring.folder import load_course
    from grader.contract import AuthorError

    try:
        folder = load_course(args.folder)
    except AuthorError as error:
        raise Refused(f"Nothing was loaded.\n{error}") from error
    course = (
        _new_course(args.instructor, folder.title) if args.instructor else find_course(args.course)
    )
    plan = loading.plan(course, folder, overwrite=args.overwrite)
    print("\n".join(plan.changes) or "The course already matches the folder.")
    if plan.changes and _agreed(args):
        loading.apply(course, plan, trusted=True)
        print(f"Loaded into course {course.id}. A worker prepares its variants and tasks.")
    elif plan.changes:
        print("Nothing was changed. Add --yes to load it.")
    return 0
