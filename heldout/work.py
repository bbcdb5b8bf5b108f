"""Fetching a task's files, and submitting to it."""

import os
import re
import sys
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote

from heldout import naming, notebook
from heldout.problem import Problem
from heldout.result import Result
from heldout.site import Site, Unreachable

LARGEST = 25 * 1024**2  # no site takes more


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST + 1)
    except OSError as error:
        raise Problem(f"{path} can't be read: {error.strerror}.") from None
    if len(content) > LARGEST:
        raise Problem(f"{path} is too large. If it is a notebook, clear its outputs.")
    return content


def _without_tokens(content: bytes) -> bytes:
    """Staff and teammates can read a submission, and could complete a token that was cut short."""
    return re.sub(rb"(?<=hld_)[A-Za-z0-9]{24,}", lambda found: b"x" * len(found[0]), content)


def _graded(site: Site, task: naming.Task, found: dict[str, Any]) -> dict[str, Any]:
    """It asks ever less often, and never sooner than the site says is worth it."""
    began = time.monotonic()
    while not found["done"]:
        time.sleep(max(found["wait_ms"] / 1000, min(2, 0.1 + (time.monotonic() - began) / 5)))
        try:
            found = site.call("GET", f"/courses/{task.course}/submissions/{found['id']}")
        except Problem as problem:
            where = site.address + found["page"]
            raise Problem(f"{problem} It is stored, and its result will be at {where}") from None
    return found


def submit(
    file: str | os.PathLike[str] | None = None,
    *,
    task: str | None = None,
    site: str | None = None,
    token: str | None = None,
    course: int | str | None = None,
    check: bool = False,
    wait: bool = True,
    allow_http: bool = False,
) -> Result:
    """Send a file to a task. With no file, send the cells that this notebook has run.

    `check` tries it for free, without the hidden rows. Raises Problem if it is not taken. Code that
    fails is no Problem: the Result says what went wrong.
    """
    name = "notebook.ipynb" if file is None else Path(file).name
    content = notebook.running() if file is None else _content(Path(file).expanduser())
    with Site(site, token, allow_http) as there:
        found = naming.find(there, task, course, "" if file is None else Path(name).stem)
        try:
            sent = there.call(
                "POST",
                f"{found.path}/submissions",
                files={"file": (name.encode(errors="replace").decode(), _without_tokens(content))},
                data={"check": check},
                headers={"Idempotency-Key": os.urandom(16).hex()},
            )
        except Unreachable as problem:
            raise Problem(f"{problem} It may have arrived: see the task's page first.") from None
        sent = _graded(there, found, sent) if wait else sent
    return Result(sent, str(found), there.address + sent["page"])


def download(
    *,
    task: str | None = None,
    site: str | None = None,
    token: str | None = None,
    course: int | str | None = None,
    overwrite: bool = False,
    allow_http: bool = False,
) -> Path:
    """Put a task's training data and starter in the current folder, which it returns.

    That is where the code finds train.csv when it is graded, too. A file that is there already and
    differs is kept, unless you `overwrite` it.
    """
    with Site(site, token, allow_http) as there:
        found = naming.find(there, task, course)
        for name in there.call("GET", found.path)["files"]:
            content = there.send("GET", f"{found.path}/files/{quote(name, safe='')}").content
            path = Path(Path(name).name)
            if overwrite or not path.exists():
                path.write_bytes(content)
            elif path.read_bytes() != content:
                note = (
                    f"Kept your {path}, which differs from the site's. overwrite=True replaces it."
                )
                print(note, file=sys.stderr)
    return Path()
