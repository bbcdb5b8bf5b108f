"""`heldout person`: export or erase what the site holds about one person."""

import argparse
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from courseware.refusal import Refused

if TYPE_CHECKING:
    from courseware.accounts.models import User


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("username", metavar="USERNAME")
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--export", type=Path, metavar="FILE", help="write their data to a new zip")
    action.add_argument("--erase", action="store_true", help="show what would go, and then ask")
    parser.add_argument("--yes", action="store_true", help="with --erase: do not ask")
    parser.add_argument(
        "--released", action="store_true", help="with --export: only what they may see by now"
    )


def _export(user: User, file: Path, whole: bool) -> None:
    from courseware.privacy import exporting

    if file.exists():
        raise Refused(f"{file} exists already. Name a new file.")
    try:
        with file.open("wb") as out:
            exporting.write(user, whole, out)
    except BaseException:
        file.unlink(missing_ok=True)
        raise
    print(f"Wrote {file}." + " It includes marks that may not have been released." * whole)


def _show(user: User) -> None:
    from courseware.privacy.preview import preview

    found = preview(user)
    name = "".join(filter(str.isprintable, str(user)))
    print(f"Erasing {name} ({user.username}) can't be undone.")
    for title, counts in (("Goes", found.going), ('Stays, under "Erased person"', found.staying)):
        if counts:
            print(f"\n{title}:", *(f"{count:>8,}  {what}" for what, count in counts), sep="\n")
    print("", *found.notes, sep="\n")
    if found.obstacle:
        raise Refused(f"Nothing was erased. {found.obstacle}")


def _confirm(user: User) -> None:
    if not sys.stdin.isatty():
        raise Refused("Nothing was erased. Add --yes to go ahead.")
    print("\nType the username to erase them: ", end="", flush=True)
    if user.normalize_username(sys.stdin.readline()) != user.username:
        raise Refused("Nothing was erased.")


def _erase(user: User) -> None:
    from courseware.jobs.runner import drain
    from courseware.privacy import erasing

    erasure = erasing.order(user)
    while not erasure.finished:
        drain(only=erasure.job_id)
        time.sleep(0.05)  # a worker may have taken the job first
        erasure.refresh_from_db()
    if erasure.problem:
        raise Refused(erasure.problem)
    print("\nErased.")


def run(args: argparse.Namespace) -> int:
    from courseware.config import bootstrap

    bootstrap.start_django()
    bootstrap.migrate()
    from courseware.accounts.models import User

    try:
        user = User.objects.get_by_natural_key(args.username)
    except User.DoesNotExist:
        raise Refused(
            f"Nobody has the username {args.username!r}. Check its spelling, and --data."
        ) from None
    if args.export:
        _export(user, args.export, whole=not args.released)
        return 0
    _show(user)
    if not args.yes:
        _confirm(user)
    _erase(user)
    return 0
