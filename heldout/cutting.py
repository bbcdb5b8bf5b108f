"""Cutting a cell where it stopped, so that running it again does only what was done.

IPython numbers the lines of a cell after turning its magics into Python, so each position is
worked out there and carried back to the text that the student typed.
"""

import ast
import re
from collections.abc import Callable
from itertools import dropwhile

Transform = Callable[[str], str]  # from what was typed to Python


def _first_line(statement: ast.stmt) -> int:
    return min(each.lineno for each in [statement, *getattr(statement, "decorator_list", ())])


def _typed(lines: list[str], count: int, transform: Transform) -> int:
    """How many lines became the first `count`: a magic that is continued becomes one."""
    end = count
    while count and end < len(lines) and transform("".join(lines[: end + 1])).count("\n") <= count:
        end += 1
    return end


def split(cell: str, line: int, transform: Transform) -> tuple[str, str, list[ast.stmt]]:
    """The text before the statements on this line, their text, and those statements."""
    lines = list(dropwhile(str.isspace, cell.splitlines(keepends=True)))  # as IPython counts them
    try:
        statements = ast.parse(transform(cell)).body
    except SyntaxError:
        return "", "", []
    here = [each for each in statements if _first_line(each) <= line <= (each.end_lineno or 0)]
    if not here:
        return "", "", []
    start = _typed(lines, _first_line(here[0]) - 1, transform)
    end = _typed(lines, here[-1].end_lineno or 0, transform)
    return "".join(lines[:start]), "".join(lines[start:end]), here


def forgiven(code: str, transform: Transform) -> str:
    """The same code, which may fail again where it did without stopping what follows."""
    code = re.sub(r"\A\s*%%time\b.*\n", "", code)
    lines = list(dropwhile(str.isspace, code.splitlines(keepends=True)))
    if code.lstrip().startswith("%%"):
        return ""
    try:
        tree = ast.parse(transform(code))
    except SyntaxError:
        return ""
    texts = (each for each in ast.walk(tree) if isinstance(each, ast.Constant | ast.JoinedStr))
    within = {  # indenting these lines would change a text
        _typed(lines, before, transform)
        for text in texts
        for before in range(text.lineno, text.end_lineno or 0)
    }
    body = "".join("    " * (n not in within) + line for n, line in enumerate(lines))
    return f"try:\n{body.rstrip()}\nexcept Exception:\n    pass  # it failed in the notebook too\n"
