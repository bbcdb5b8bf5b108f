"""`heldout load`: check a course folder, show what it would change, and load it."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from courseware.refusal import Refused

if TYPE_CHECKING:
    from courseware.assessments.loading import Plan
    from courseware.courses.models import Course
    from grader.authoring import course as authored
    from grader.authoring.folder import Survey
    from grader.contract import Problem


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="COURSE_DIR")
    into = parser.add_mutually_exclusive_group(required=True)
    into.add_argument("--course", type=int, metavar="ID", help="update this course")
    into.add_argument("--instructor", metavar="USERNAME", help="make a new course for this account")
    parser.add_argument(
        "--overwrite", action="store_true", help="replace edits made in the browser"
    )
    parser.add_argument("--yes", action="store_true", help="update without asking")


def find_course(course_id: int) -> Course:
    from courseware.courses.models import Course

    if course := Course.objects.filter(id=course_id).first():
        return course
    known = "; ".join(f"{course.id} is {course}" for course in Course.objects.order_by("id"))
    raise Refused(f"No course has the id {course_id}. {known or 'This site has no courses'}.")


def _new_course(username: str, title: str) -> Course:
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


def _slips(found: Survey, part: Plan | authored.Course) -> Iterator[Problem]:
    """The errors that `heldout validate` finds in each note and question without running code."""
    from grader.authoring.proofreading import text_slips
    from grader.authoring.trials import try_fixed
    from grader.contract import Problem

    for unit in part.units:
        if folder := found.folders.get(unit.slug):
            yield from (Problem(f"{folder}/note.md", "", slip) for slip in text_slips(unit.note))
    for question in part.questions:
        if not question.generated and (origin := found.origins.get(question.slug)):
            yield from (remark.problem for remark in try_fixed(question, origin) if remark.error)


def _require_none(problems: Sequence[Problem]) -> None:
    from grader.contract import AuthorError

    if problems:
        raise Refused(f"Nothing was loaded.\n{AuthorError(*problems)}")


def _planned(args: argparse.Namespace) -> tuple[Course, Plan]:
    from courseware.editing import updating
    from grader.authoring.folder import survey
    from grader.contract import AuthorError

    try:
        found = survey(args.folder)
    except AuthorError as error:
        raise Refused(f"Nothing was loaded.\n{error}") from error
    _require_none(found.problems)
    if args.instructor:
        _require_none(list(_slips(found, found.course)))
        course = _new_course(args.instructor, found.course.title)
        return course, updating.plan(course, found.course)
    course = find_course(args.course)
    plan = updating.plan(course, found.course, args.overwrite)
    _require_none(list(_slips(found, plan)))
    return course, plan


def run(args: argparse.Namespace) -> int:
    from courseware.config import bootstrap

    bootstrap.start_django()
    bootstrap.migrate()
    from courseware.editing import updating

    course, plan = _planned(args)
    print("\n".join(plan.changes) or "The course already matches the folder.")
    if plan.tasks or any(question.generated for question in plan.questions):
        print("Its generators and tasks were not run. `heldout validate` checks those.")
    if plan.changes and _agreed(args):
        updating.apply(course, plan, trusted=True)
        print(f"Loaded into course {course.id}. A worker prepares its variants and tasks.")
    elif plan.changes:
        print("Nothing was changed. Add --yes to load it.")
    return 0
