"""Tracebacks that hold the student's frames and no others."""

import traceback
from itertools import groupby

from grader.harness.source import Cell, Program

_MAX_FRAMES = 20
_MAX_CAUSES = 3


def places(error: BaseException, program: Program) -> list[tuple[Cell, int, str]]:
    """The cell, line and function of each of the student's frames, outermost first."""
    cells = {cell.filename: cell for cell in program.cells}
    found = [
        (cell, line, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if (cell := cells.get(frame.f_code.co_filename)) and line
    ]
    if isinstance(error, SyntaxError) and (cell := program.compiled_as(error.filename)):
        found.append((cell, error.lineno or 1, "<module>"))
    return found


def innermost(error: BaseException, program: Program) -> tuple[int, int] | None:
    """The cell's number and the line, which is all that the hidden phase says of a place."""
    found = places(error, program)
    return (found[-1][0].number, found[-1][1]) if found else None


def modules(error: BaseException) -> list[str]:
    """The names of the modules that the error passed through."""
    frames = traceback.walk_tb(error.__traceback__)
    return [str(frame.f_globals.get("__name__")) for frame, _ in frames]


def headline(error: BaseException) -> str:
    try:
        text = str(error.msg if isinstance(error, SyntaxError) else error).strip()
    except Exception:
        text = ""
    kind = next(base for base in type(error).__mro__ if not base.__module__.startswith("grader."))
    return f"{kind.__name__}: {text}" if text else kind.__name__


def render(error: BaseException, program: Program) -> str:
    parts = [_render_one(error, program)]
    while len(parts) <= _MAX_CAUSES:
        cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        if cause is None or not places(cause, program):
            break
        parts.append(_render_one(cause, program))
        error = cause
    return "\n\nThat led to this:\n\n".join(reversed(parts))


def _render_one(error: BaseException, program: Program) -> str:
    runs = [(place, len(list(same))) for place, same in groupby(places(error, program))]
    out = ["Traceback (most recent call last):"] if runs else []
    for (cell, line, function), times in runs[-_MAX_FRAMES:]:
        within = "" if function == "<module>" else f", in {function}"
        out.append(f"  {cell.place(line).capitalize()}{within}")
        out.extend(f"    {text.strip()[:300]}" for text in cell.lines[line - 1 : line])
        if times > 1:
            out.append(f"  [repeated {times - 1} more times]")
    return "\n".join([*out, headline(error)])
