"""Reading the files of a course folder within limits, noting each problem and going on."""

import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from grader.contract import AuthorError, Problem
from grader.questions.faults import faults_of

MAX_TEXT_BYTES = 16 * 1024**2  # one TOML or Markdown file
MAX_COURSE_BYTES = 256 * 1024**2  # all but the tasks, which have limits of their own
MAX_ENTRIES = 2_000  # of one folder

SLUG = re.compile(r"[a-z0-9][a-z0-9-]{0,79}")
SLUG_RULE = "a slug is up to 80 lower-case letters, digits and hyphens"


class Files:
    """Names are relative to the course folder. A read that fails notes why and gives None."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.problems: list[Problem] = []
        self._spent = 0

    def fault(self, name: str, place: str, message: str) -> None:
        self.problems.append(Problem(name, place, message))

    def exists(self, name: str) -> bool:
        path = self.root / name
        return path.is_symlink() or path.exists()

    def locate(self, name: str) -> Path:
        path = (self.root / name).resolve()
        if not path.is_relative_to(self.root):
            raise Refused("this link leads out of the course folder")
        return path

    def entries(self, name: str) -> list[str]:
        """What a folder holds, less hidden files, caches and editors' backups."""
        if not self.exists(name):
            return []
        try:
            names = sorted(path.name for path in self.locate(name).iterdir())
            if len(names) > MAX_ENTRIES:
                raise Refused(f"a folder may hold up to {MAX_ENTRIES:,} entries")
        except UNREADABLE as error:
            self.fault(name, "", cause(error))
            return []
        ignored = re.compile(r"\.|__|Thumbs\.db|desktop\.ini|README|.*~$")
        return [f"{name}/{entry}" for entry in names if not ignored.match(entry)]

    def content(self, name: str, limit: int) -> bytes:
        """Raises one of UNREADABLE."""
        path = self.locate(name)
        if not path.is_file():
            raise Refused("this is not a file" if path.exists() else "there is no such file")
        with path.open("rb") as opened:
            content = opened.read(min(limit, path.stat().st_size) + 1)
        if len(content) > limit:
            raise Refused(f"this file is over the limit of {limit // 1024:,} KB")
        self.spend(name, len(content))
        return content

    def spend(self, name: str, size: int) -> None:
        self._spent += size
        if self._spent > MAX_COURSE_BYTES:
            message = f"a course may hold {MAX_COURSE_BYTES // 1024**2} MB, apart from its tasks"
            raise AuthorError(*self.problems, Problem(name, "", message))

    def text(self, name: str, limit: int = MAX_TEXT_BYTES) -> str | None:
        try:
            text = self.content(name, limit).decode("utf-8-sig")
            if "\0" in text:  # UTF-16 without its mark
                raise UnicodeError
        except UnicodeError:
            self.fault(name, "", "this file must be saved as UTF-8")
        except UNREADABLE as error:
            self.fault(name, "", cause(error))
        else:
            return text.replace("\r\n", "\n").replace("\r", "\n")
        return None

    def toml(self, name: str) -> dict[str, Any] | None:
        text = self.text(name)
        try:
            return None if text is None else tomllib.loads(text)
        except RecursionError:
            self.fault(name, "", "its values are nested too deeply")
        except ValueError as error:
            what, _, place = str(error).removesuffix(")").partition(" (at ")
            hint = "; write TeX in single quotes" if "Unescaped" in what else ""
            self.fault(name, place, f"not valid TOML: {what}{hint}")
        return None

    def declared[Model: BaseModel](
        self, name: str, model: type[Model], data: dict[str, Any] | None
    ) -> Model | None:
        try:
            return None if data is None else model.model_validate(data)
        except ValidationError as error:
            for fault in faults_of(error):
                self.fault(name, fault.key, fault.message)
            return None


class Refused(Exception):
    """A file breaks one of our rules."""


# A loop of links is a RuntimeError, and a NUL in a name a ValueError.
UNREADABLE = (Refused, OSError, RuntimeError, ValueError)


def cause(error: Exception) -> str:
    return (error.strerror or "" if isinstance(error, OSError) else "") or str(error)
