"""`heldout restore`: fill an empty site, of either deployment, from a backup of either."""

import argparse
from pathlib import Path

from courseware.config.commands.backup import contents, tidy_up_when_stopped


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="written by `heldout backup`")
    parser.add_argument(
        "--replace-nul",
        action="store_true",
        help="on PostgreSQL, write U+FFFD for each NUL in text, and list where",
    )


def run(args: argparse.Namespace) -> int:
    from courseware.config import bootstrap, secret_key

    tidy_up_when_stopped()
    bootstrap.start_django()
    from courseware.backups.restoring import restore

    with bootstrap.database_errors_refused():
        done = restore(args.file, secret_key.replace, args.replace_nul)
    for column in done.widened:
        print(f"Widened {column}, to keep values that are larger than usual.")
    for place in done.replaced:
        print(f"Replaced NUL in {place}.")
    for digest in done.manifest.damaged:
        print(f"The file {digest} was already damaged when the backup was made.")
    print(f"Restored {contents(done.manifest)}. The site can now be started.")
    return 0
