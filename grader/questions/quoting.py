"""Plain text as Markdown that shows exactly that text."""

import re
from collections.abc import Iterable

_SPECIAL = re.compile(r"[\\`*_~<>&#|$]|^[-+=:](?!\d)|^\d+[.)](?!\S)")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")


def literal(text: str) -> str:
    lines = _UNPRINTABLE.sub("\ufffd", text).strip().splitlines()
    return "  \n".join(map(_line, lines))


def _line(line: str) -> str:
    line = line.expandtabs(4).rstrip()
    words = line.lstrip()
    escaped = _SPECIAL.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", words)
    # A backslash before a bracket would open maths, and leading spaces a block of code.
    return "&nbsp;" * (len(line) - len(words)) + escaped.replace("[", "&#91;")


def bullets(entries: Iterable[str]) -> str:
    return "\n".join("- " + entry.replace("\n", "\n  ") for entry in entries)


def numbered(entries: Iterable[str]) -> str:
    indented = (entry.replace("\n", "\n    ") for entry in entries)
    return "\n".join(f"{number}. {entry}" for number, entry in enumerate(indented, 1))


def grid(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """A table whose cells are Markdown."""
    lines = [
        [" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in (header, *rows)
    ]
    if any(len(line) != len(lines[0]) for line in lines):
        raise ValueError(f"every row of the table needs {len(lines[0])} cells, as its header has")
    lines.insert(1, ["---"] * len(lines[0]))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
