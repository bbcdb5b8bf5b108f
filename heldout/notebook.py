"""The code of the running notebook.

Its file may be unsaved, or out of a kernel's reach. What the kernel does know is every cell that it
has run, and running those again in that order makes the model that the student has now. A cell
that raised is kept up to the statement that failed, and the calling cell up to the call.
"""

import ast
import json
import sys
import traceback
from collections.abc import Iterable
from itertools import dropwhile
from types import FrameType
from typing import Any

from heldout.problem import Problem

_ran: dict[int, str] = {}  # by its place in the history, the part of a failed cell that ran


def shell() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def _reached(frames: Iterable[tuple[FrameType, int]]) -> list[int]:
    """The line that each of the notebook's own frames is at."""
    return [line for frame, line in frames if frame.f_globals is shell().user_global_ns]


def _split(cell: str, line: int) -> tuple[str, list[ast.stmt]]:
    """The text before the statements on this line, and those statements."""
    lines = list(dropwhile(str.isspace, cell.splitlines(keepends=True)))  # as IPython counts them
    try:
        statements = ast.parse(shell().transform_cell(cell)).body
    except SyntaxError:
        return "", []
    here = [each for each in statements if each.lineno <= line <= (each.end_lineno or 0)]
    return "".join(lines[: here[0].lineno - 1]) if here else "", here


def _note(outcome: Any) -> None:
    history = shell().history_manager.input_hist_raw
    if outcome and not outcome.success and outcome.info.store_history:
        raised = outcome.error_in_exec
        lines = _reached(traceback.walk_tb(raised.__traceback__)) if raised else []
        _ran[len(history) - 1] = _split(history[-1], lines[0])[0] if lines else ""


def _up_to_the_call(cell: str) -> str:
    """From within a loop or a function, part of what has run could not be sent."""
    lines = _reached(traceback.walk_stack(None))
    before, here = _split(cell, lines[0]) if len(lines) == 1 else ("", [])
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


def _cells() -> list[str]:
    history = shell().history_manager
    *earlier, calling = history.input_hist_raw
    failed = getattr(history, "exceptions", ())  # IPython 9 knows those before `watch` too
    cells = [_ran.get(n, "" if n in failed else cell) for n, cell in enumerate(earlier)]
    return [*cells[1:], _up_to_the_call(calling)]  # the history starts with a blank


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
