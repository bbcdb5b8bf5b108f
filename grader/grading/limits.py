"""What may be submitted, and how its code is read. Cheap to import: the web process uses it."""

import json
import re
from pathlib import PurePath
from typing import Any

from grader.contract import Task
from grader.datasets.text import NotText, decode
from grader.harness.source import Cell, Program

CODE_SUFFIXES = (".py", ".ipynb")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")

MAX_CODE_BYTES = 512 * 1024  # a script, or the code in a notebook
MAX_FILE_BYTES = 20 * 1024**2  # a notebook with its outputs, or a file of predictions
MAX_CELLS = 2000
MAX_BRACKETS = 1_000_000  # each costs some 60 bytes to parse, in the web process too

_NOTEBOOK = re.compile(r'\s*\{\s*"(cells|metadata|nbformat)"\s*:')


class Refused(ValueError):
    """A file that can't be a submission. The message is for the student."""


def suffixes(task: Task) -> tuple[str, ...]:
    return CODE_SUFFIXES + TABLE_SUFFIXES if task.predictions_file else CODE_SUFFIXES


def is_table(name: str) -> bool:
    return _suffix(name) in TABLE_SUFFIXES


def max_bytes(name: str) -> int:
    return MAX_CODE_BYTES if _suffix(name) == ".py" else MAX_FILE_BYTES


def check(task: Task, name: str, size: int) -> None:
    """Refuse a file by its name and size, before it is read."""
    if _suffix(name) not in suffixes(task):
        *others, last = suffixes(task)
        found = f"a {_suffix(name)[:20]} file" if _suffix(name) else "a file with no extension"
        raise Refused(f"This task takes a {', '.join(others)} or {last} file, not {found}.")
    if size > max_bytes(name):
        clear = " Clear its outputs and save it again." * (_suffix(name) == ".ipynb")
        raise Refused(f"This file is over the limit of {_size(max_bytes(name))}.{clear}")
    if size == 0:
        raise Refused("This file is empty. Did you save it?")


def read_program(name: str, content: bytes) -> Program:
    """The code of a script or a notebook. Raises Refused."""
    if len(content) > MAX_FILE_BYTES:
        raise Refused(f"This file is over the limit of {_size(MAX_FILE_BYTES)}.")
    text = _text(content)
    # A notebook saved under the name of a script is valid Python that does nothing.
    cells = _cells(text) if _suffix(name) == ".ipynb" or _NOTEBOOK.match(text) else [Cell(0, text)]
    if sum(len(cell.text) for cell in cells) > MAX_CODE_BYTES:
        raise Refused(f"The code in this file is over the limit of {_size(MAX_CODE_BYTES)}.")
    program = tuple(Cell(c.number, _tidy(c.text), c.ran) for c in cells if c.text.strip())
    if not program:
        raise Refused("There is no code in this file.")
    return Program(program)


def code_text(name: str, content: bytes) -> str:
    """A submission's code for display, its cells numbered as in tracebacks. Never raises."""
    try:
        cells = () if is_table(name) else read_program(name, content).cells
    except Refused:
        return ""
    return "\n\n".join(
        f"# Cell {cell.number}\n{cell.text.rstrip()}" if cell.number else cell.text
        for cell in cells
    )


def _text(content: bytes) -> str:
    try:
        return decode(content, errors="replace")
    except NotText:
        raise Refused("This is not a text file. Submit the .py or .ipynb file itself.") from None


def _cells(text: str) -> list[Cell]:
    if text.count("[") + text.count("{") > MAX_BRACKETS:
        raise Refused("This notebook holds too much. Clear its outputs and save it again.")
    try:
        notebook = json.loads(text)
    except ValueError, RecursionError:
        raise Refused(
            "This is not a Jupyter notebook, or it is damaged. Download it again as .ipynb, or "
            "name it .py if it is a script."
        ) from None
    cells = _member(notebook, "cells")
    if not isinstance(cells, list):
        raise Refused("This notebook has no cells, or is of a very old format. Save it again.")
    if len(cells) > MAX_CELLS:
        raise Refused(f"This notebook has more than {MAX_CELLS:,} cells.")
    language = _member(notebook, "metadata", "kernelspec", "language")
    if isinstance(language, str) and language and "python" not in language.lower():
        raise Refused(f"This notebook is in {language[:20]!r}, and only Python can be run.")
    return [
        _cell(number, cell)
        for number, cell in enumerate(cells, 1)
        if _member(cell, "cell_type") == "code"
    ]


def _cell(number: int, cell: dict[str, Any]) -> Cell:
    source, ran = cell.get("source", ""), cell.get("execution_count")
    parts = source if isinstance(source, list) else [source]
    if not all(isinstance(part, str) for part in parts):
        raise Refused(f"Cell {number} of this notebook is damaged: its source is not text.")
    return Cell(number, "".join(parts), ran if isinstance(ran, int) else None)


def _member(value: object, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _tidy(text: str) -> str:
    """One kind of line end, and nothing that a page or a database can't hold."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "\ufffd")
    return text.encode(errors="replace").decode()


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower()


def _size(size: int) -> str:
    return f"{size // 1024**2} MB" if size >= 1024**2 else f"{size // 1024} KB"
