"""The shape of the permission table. Each `rows_*.py` beside this file holds one area's rows."""

from collections.abc import Callable
from dataclasses import dataclass, field

# `student` owns the work that the URLs name. `outsider` teaches another course.
ROLES = ("anonymous", "student", "classmate", "assistant", "instructor", "outsider")
ANYONE = frozenset(ROLES)
SIGNED_IN = ANYONE - {"anonymous"}
MEMBERS = SIGNED_IN - {"outsider"}
STAFF = frozenset({"assistant", "instructor"})
INSTRUCTOR = frozenset({"instructor"})
OWNER = frozenset({"student"})


@dataclass(frozen=True)
class Row:
    name: str  # of the URL
    allowed: frozenset
    arguments: Callable = lambda scene: [scene.course.id]  # may make rows of its own
    method: str = "get"
    data: dict | Callable = field(default_factory=dict)  # a function is given the scene
