"""The code of the running notebook.

Its file may be unsaved, or out of a kernel's reach. What the kernel does know is every cell that it
has run, and running those again in that order makes the model that the student has now. A cell
that raised is kept up to the statement that failed, and the calling cell up to the call. If that
statement had done some work, as a loop may have, it is kept too, and left to fail again.
"""

import ast
import json
import sys
import traceback
from collections.abc import Iterable
from types import FrameType
from typing import Any

from heldout import cutting
from heldout.problem import Problem

BLOCKS = (ast.For, ast.While, ast.If, ast.With, ast.Try, ast.Match)

_ran: dict[int, str | None] = {}  # by its place in the history, the part of a failed cell that ran
_shown = {"error": getattr(sys, "last_value", None)}  # the latest that the notebook showed


def shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def _reached(frames: Iterable[tuple[FrameType, int]]) -> list[int]:
    """The line that each of the notebook's own frames is at."""
    return [line for frame, line in frames if frame.f_globals is shell().user_global_ns]


def _what_ran(cell: str, raised: BaseException | None) -> str | None:
    """None if there is no telling how far it got."""
    lines = _reached(traceback.walk_tb(raised.__traceback__)) if raised else []
    if not lines:
        return ""
    before, failed, here = cutting.split(cell, lines[0], shell().transform_cell)
    in_parts = len(lines) > 1 or len(here) > 1 or isinstance(next(iter(here), None), BLOCKS)
    if not in_parts:
        return before
    if isinstance(raised, KeyboardInterrupt):
        return None
    again = isinstance(raised, Exception)  # an exit would end the whole run
    return before + cutting.forgiven(failed, shell().transform_cell) * again


def _note(outcome: Any) -> None:
    history = shell().history_manager.input_hist_raw
    before, _shown["error"] = _shown["error"], getattr(sys, "last_value", None)
    if not (outcome and outcome.info.store_history):
        return
    if not outcome.success:
        _ran[len(history) - 1] = _what_ran(history[-1], outcome.error_in_exec)
    elif _shown["error"] is not before and history[-1].lstrip().startswith("%%time"):
        # Before IPython 9, this magic shows an error and then reports success.
        _ran[len(history) - 1] = cutting.forgiven(history[-1], shell().transform_cell)


def _up_to_the_call(cell: str) -> str:
    """From within a loop or a function, part of what has run could not be sent."""
    lines = _reached(traceback.walk_stack(None))
    line = lines[0] if len(lines) == 1 else 0
    before, _, here = cutting.split(cell, line, shell().transform_cell)
    if len(here) != 1 or not isinstance(here[0], ast.Expr | ast.Assign):
        raise Problem(
            "To send this notebook's code, put the call on a line of its own, outside any loop, "
            "function or magic. Or name a file to submit."
        )
    return before


def watch() -> None:
    """Note which cells fail from now on."""
    if shell():
        shell().events.register("post_run_cell", _note)


def _as_it_ran(number: int, cell: str) -> str:
    # IPython 9 knows which cells failed before `watch`, though not where.
    failed = getattr(shell().history_manager, "exceptions", {}).get(number, {})
    if number not in _ran and not failed:
        return cell
    if number not in _ran and failed["ename"] != "KeyboardInterrupt":
        return cutting.forgiven(cell, shell().transform_cell)
    if (ran := _ran.get(number)) is None:
        raise Problem(
            f"Cell [{number}] was interrupted part-way, so running it again might not make the "
            "model that you have. Nothing was sent. Restart the kernel and run the cells that you "
            "need, or name a file to submit."
        )
    return ran


def _cells() -> list[str]:
    _, *earlier, calling = shell().history_manager.input_hist_raw  # it starts with a blank
    return [*(_as_it_ran(n, cell) for n, cell in enumerate(earlier, 1)), _up_to_the_call(calling)]


def running() -> bytes:
    """As a notebook's file, in which each cell has the number that it was run as."""
    if not shell():
        raise Problem("Name the file to submit. Only a notebook can send its own code.")
    cells = [
        {"cell_type": "code", "source": text, "execution_count": n, "metadata": {}, "outputs": []}
        for n, text in enumerate(_cells(), 1)
    ]
    made = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(made, indent=1).encode()
