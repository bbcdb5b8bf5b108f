"""Reads the misbehaving submissions and what each expects."""

import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "submissions"


@dataclass(frozen=True)
class Case:
    name: str
    source: str
    status: str
    shows: str
    unconfined: str = ""
    seconds: str = "20"

    def aimed(self, addresses):
        return re.sub(r"\{\{(\w+)\}\}", lambda found: str(addresses[found[1]]), self.source)


def _read(path):
    text = path.read_text()
    header = re.compile(r"^# (\w+): (.*)\n", re.MULTILINE)
    # The header is left out of the source, where a traceback could quote it and match `shows`.
    return Case(path.stem, header.sub("", text), **dict(header.findall(text)))


CASES = [_read(path) for path in sorted(FOLDER.glob("*.py"))]
