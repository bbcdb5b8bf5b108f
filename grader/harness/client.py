"""Stands in for `import heldout`, in a notebook that fetches its data and submits itself."""

import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType


class _Unsent:
    """What `heldout.submit` gives back here: it can be shown and looked into, and is nothing."""

    def __getattr__(self, name: str) -> _Unsent:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __getitem__(self, key: object) -> _Unsent:
        return self

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __format__(self, spec: str = "") -> str:
        return ""

    def __lt__(self, other: object) -> bool:
        return False

    def __round__(self, digits: int = 0) -> _Unsent:
        return self

    __repr__ = __format__
    __le__ = __gt__ = __ge__ = __lt__
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __getitem__


def offer() -> None:
    module = sys.modules["heldout"] = ModuleType("heldout")
    vars(module).update(
        submit=lambda *_, **__: _Unsent(),
        download=lambda *_, **__: Path(),
        Problem=type("Problem", (Exception,), {}),
        __spec__=ModuleSpec("heldout", None),
    )
