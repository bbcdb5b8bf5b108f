"""Turn a notebook's cell into Python, keeping every line where it was.

Only a line that the parser rejects is treated as a magic, so `%` in a string or at the start of a
continued expression is left alone.
"""

import ast
import re
import textwrap

from grader.harness.source import Cell

# These wrap Python, which must run. Any other cell magic holds shell, HTML or the like.
WRAPS_PYTHON = frozenset({"time", "timeit", "capture", "prun", "memit"})

_CELL_MAGIC = re.compile(r"(?P<before>(?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(?P<name>\w+)(?P<rest>.*)")
_TIMED = re.compile(r"(?P<assign>[\w, ]+=\s*)?%time\s+(?P<code>.+)")
_ASSIGNED = re.compile(r"(?P<assign>[\w, ]+=\s*)[!%]")
_SKIPPED = re.compile(r"[!%?]|[\w.]+\?{1,2}$|(?:pip3?|conda)\s+\w|(?:ls|cd|mkdir)\s+[\w./~]")


def parse(cell: Cell) -> ast.Module:
    text = _without_cell_magic(cell.text)
    lines = (textwrap.dedent(text) if cell.number else text).split("\n")  # as Jupyter allows
    while True:
        try:
            return ast.parse("\n".join(lines), cell.filename)
        except SyntaxError as error:
            if not (error.lineno and _rewrite(lines, min(error.lineno, len(lines)) - 1)):
                raise


def _without_cell_magic(text: str) -> str:
    magic = _CELL_MAGIC.match(text)
    if not magic:
        return text
    body = text[magic.end() :]
    if magic["name"] in WRAPS_PYTHON:
        return magic["before"] + body
    if magic["name"] in ("writefile", "file") and (words := magic["rest"].split()):
        path, mode = words[-1].strip("'\""), "a" if "-a" in words else "w"
        return f"with open({path!r}, {mode!r}) as _: _.write({body[1:] + chr(10)!r})"
    return ""


def _rewrite(lines: list[str], index: int) -> bool:
    """Replace the magic on this line with Python. False if the line holds none."""
    code = lines[index].strip()
    indent = lines[index][: len(lines[index]) - len(lines[index].lstrip())]
    if timed := _TIMED.match(code):
        lines[index] = indent + (timed["assign"] or "") + timed["code"]
        return True
    if assigned := _ASSIGNED.match(code):
        python = assigned["assign"] + "[]"
    elif _SKIPPED.match(code):
        python = "pass"
    else:
        return False
    last = index
    while lines[last].rstrip().endswith("\\") and last + 1 < len(lines):
        last += 1
    lines[index : last + 1] = [indent + python] + [""] * (last - index)
    return True
