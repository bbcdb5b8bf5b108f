"""What the owner tells the processes inside. Neither value holds a secret."""

from dataclasses import dataclass
from enum import StrEnum

SITE_NAMES = ("site-packages", "dist-packages")


class Walls(StrEnum):
    """What hides the host's files. Seccomp and resource limits come with every choice."""

    LANDLOCK = "landlock"
    NAMESPACES = "namespaces"
    BOTH = "both"

    @property
    def landlock(self) -> bool:
        return self is not Walls.NAMESPACES

    @property
    def namespaces(self) -> bool:
        return self is not Walls.LANDLOCK


@dataclass(frozen=True)
class Settings:
    """For one warm parent."""

    warm: str | None
    rehearse: str | None
    readable: list[str]
    hidden: list[str]
    libraries: list[str]  # the owner's site-packages folders
    walls: str | None


@dataclass(frozen=True)
class Order:
    """For one run: its function, and the ceilings that the kernel holds behind the supervisor."""

    entry: str
    cpu_seconds: int
    address_bytes: int
    scratch_bytes: int
    scratch_files: int
