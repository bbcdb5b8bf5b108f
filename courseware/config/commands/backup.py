"""`heldout backup`: everything that the site stores, in one file."""

import argparse
import os
import signal
from pathlib import Path
from typing import TYPE_CHECKING

from courseware.refusal import Refused

if TYPE_CHECKING:
    from courseware.backups.archive import Manifest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a new file, or an earlier backup to replace"
    )


def tidy_up_when_stopped() -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)


def contents(manifest: Manifest) -> str:
    rows = sum(table.rows for table in manifest.tables.values())
    return f"{rows:,} rows and {manifest.files:,} files, as of {manifest.made:%Y-%m-%d %H:%M} UTC"


def run(args: argparse.Namespace) -> int:
    from courseware.config import bootstrap, secret_key

    os.nice(10)  # pages come first
    tidy_up_when_stopped()
    bootstrap.start_django()
    from courseware.backups.fitting import places
    from courseware.backups.saving import save

    with bootstrap.database_errors_refused():
        saved = save(args.file, secret_key.read)
    print(f"Wrote {saved.beside or args.file}: {contents(saved.manifest)}.")
    print("It holds hidden labels, students' work and the secret key. Keep it private.")
    kept = f" {args.file} was kept as it was." if saved.beside else ""
    if saved.lost:
        raise Refused(
            f"The backup holds all that the site has, but the site has lost or damaged files: "
            f"{places(saved.lost)}. Check HELDOUT_S3_URL, or put them back from an earlier "
            f"backup.{kept}"
        )
    if kept:
        raise Refused(f"This site has no accounts. Check --data and HELDOUT_DATABASE_URL.{kept}")
    return 0
