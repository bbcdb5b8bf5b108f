"""Stands in for `import heldout`, in a notebook that fetches its data and submits itself."""

import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType


class _Unsent:
    """What `heldout.submit` gives back here: it can be shown and looked into, and is nothing."""

    def __getattr__(self, name: str) -> "_Unsent":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __getitem__(self, key: object) -> "_Unsent":
        return self

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __format__(self, spec: str = "") -> str:
        return ""

    __repr__ = __format__


def offer() -> None:
    module = sys.modules["heldout"] = ModuleType("heldout")
    vars(module).update(
        submit=lambda *_, **__: _Unsent(),
        download=lambda *_, **__: Path(),
        Problem=type("Problem", (Exception,), {}),
        __spec__=ModuleSpec("heldout", None),
    )
