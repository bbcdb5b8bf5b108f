"""What a check found, in words that hold no secret."""

import os
import re
from dataclasses import dataclass, replace
from enum import StrEnum
from urllib.parse import unquote

PASSWORD_IN_URL = re.compile(r"://[^:/]*:(.+)@|[?&]password=([^&]+)", re.DOTALL)
SHORTEST_HIDDEN = 4  # hiding a shorter one wherever it occurs would spell it out


class State(StrEnum):
    """Best first."""

    OK = "ok"
    OFF = "off"
    WARNING = "warning"
    BROKEN = "broken"


@dataclass(frozen=True)
class Finding:
    state: State
    found: str
    mend: str = ""


def ok(found: str) -> Finding:
    return Finding(State.OK, found)


def warning(found: str, mend: str) -> Finding:
    return Finding(State.WARNING, found, mend)


def broken(found: str, mend: str) -> Finding:
    return Finding(State.BROKEN, found, mend)


def cause(error: BaseException) -> str:
    return " ".join(str(error).split()).rstrip(".") or type(error).__name__


def _secrets() -> list[str]:
    found: set[str] = set()
    for name, value in os.environ.items():
        if name.startswith("HELDOUT_"):
            found.update(word for pair in PASSWORD_IN_URL.findall(value) for word in pair)
            if name.endswith(("_SECRET", "_TOKEN")):
                found.add(value)
    found |= set(map(unquote, found))
    return sorted((word for word in found if len(word) >= SHORTEST_HIDDEN), key=len, reverse=True)


def discreet(finding: Finding) -> Finding:
    """A server's own message may repeat what it was sent."""
    found = finding.found
    for secret in _secrets():
        found = found.replace(secret, "***")
    return replace(finding, found=found)
