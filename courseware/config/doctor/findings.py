"""What a check found, in words that hold no secret."""

from dataclasses import dataclass, replace
from enum import StrEnum

from courseware.redaction import configured_secrets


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


def discreet(finding: Finding) -> Finding:
    """A server's own message may repeat what it was sent."""
    found = finding.found
    for secret in configured_secrets(shortest=4):
        found = found.replace(secret, "***")
    return replace(finding, found=found)
