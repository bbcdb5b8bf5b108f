"""What code written in Jupyter or Colab expects to find around it."""

import builtins
import random
import sys
import warnings
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from grader.harness import client, forbidding, magics
from grader.harness.orders import Order


class NoKeyboard(EOFError):
    """The submission called `input()`."""


def arrange(names: dict[str, Any], order: Order) -> None:
    random.seed(order.seed)
    np.random.seed(order.seed % 2**32)
    _seed_fresh_generators(order.seed)
    folder = Path.cwd()
    names["__file__"] = str(folder / "submission.py")
    sys.argv = ["submission.py"]
    sys.path.append(str(folder))
    shell = _Shell(names)
    vars(builtins).update(
        input=_input, display=display, exit=sys.exit, quit=sys.exit, get_ipython=lambda: shell
    )
    _offer_ipython(shell)
    client.offer()
    warnings.showwarning = _show_warning
    if order.forbid:
        forbidding.forbid(order.forbid)


def display(*values: object, **_: object) -> None:
    for value in values:
        drawn = value[0] if isinstance(value, list) and value else value
        if value is not None and not type(drawn).__module__.startswith(("matplotlib", "seaborn")):
            print(repr(value))


def _input(prompt: object = "") -> str:
    raise NoKeyboard("input() has no keyboard to read from")


def _show_warning(
    message: Warning | str, category: type[Warning], *_: object, **__: object
) -> None:
    print(f"{category.__name__}: {message}", file=sys.stderr)


def _seed_fresh_generators(seed: int) -> None:
    """`default_rng()`, `RandomState()` and `seed()` with no argument would reroll the mark."""
    vars(np.random.bit_generator)["randbits"] = random.Random(seed).getrandbits
    fresh, reseed = random.Random(seed + 1), random.Random.seed

    def seeded(self: random.Random, a: Any = None, version: int = 2) -> None:
        reseed(self, fresh.getrandbits(64) if a is None else a, version)

    setattr(random.Random, "seed", seeded)  # noqa: B010
    vars(random)["seed"] = vars(random)["_inst"].seed


class _Shell:
    """Stands in for IPython in a script exported from a notebook, whose magics became calls."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "time":
            exec(line, self._names)

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in magics.WRAPS_PYTHON:
            exec(cell, self._names)

    def __getattr__(self, name: str) -> Callable[..., None]:
        return _nothing


def _nothing(*_: object, **__: object) -> None:
    return None


def _offer_ipython(shell: _Shell) -> None:
    def text(data: object = "", *_: object, **__: object) -> object:
        return data

    shown: dict[str, object] = dict.fromkeys(("HTML", "Markdown", "Latex", "Math"), text)
    shown |= dict.fromkeys(("Image", "SVG", "clear_output", "set_matplotlib_formats"), _nothing)
    shown["display"] = display
    contents: dict[str, dict[str, object]] = {
        "IPython": {"get_ipython": lambda: None, "version_info": (9, 0, 0)},
        "IPython.core": {},
        "IPython.display": shown,
        "IPython.core.display": shown,
        "IPython.core.interactiveshell": {"InteractiveShell": shell},
    }
    for name, members in contents.items():
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(members, __path__=[], __spec__=ModuleSpec(name, None))
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(sys.modules[parent], child, module)
