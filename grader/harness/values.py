"""A function's arguments and results as plain values, and as text for a message."""

import numbers
from typing import Any

import numpy as np

MAX_DEPTH = 8


def plain(value: Any, depth: int = 0) -> object:
    """Numbers, text and lists of them. A tuple, array or Series counts as a list."""
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Real):
        return value if isinstance(value, int) and abs(value) < 2**63 else float(value)
    if depth < MAX_DEPTH and isinstance(value, list | tuple | range):
        return [plain(item, depth + 1) for item in value]
    if depth < MAX_DEPTH and isinstance(value, dict):
        return {"dict": _in_order([plain(pair, depth + 1) for pair in value.items()])}
    if depth < MAX_DEPTH and isinstance(value, set | frozenset):
        return {"set": _in_order([plain(item, depth + 1) for item in value])}
    return {"other": type(value).__name__}


def _in_order(items: list[Any]) -> list[Any]:
    def key(item: Any) -> tuple[float, str]:
        first = item[0] if isinstance(item, list) and item else item
        return (first, "") if isinstance(first, int | float) else (0, repr(first))

    return sorted(items, key=key)


def spell(value: Any, depth: int = 0) -> str:
    """An argument or a result as Python would write it, cut short if it is long."""
    if isinstance(value, np.ndarray):
        return f"np.array({spell(value.tolist(), depth)})"
    if isinstance(value, list) and depth < 4:
        items = [spell(item, depth + 1) for item in value[:20]] + ["…"] * (len(value) > 20)
        return _short(f"[{', '.join(items)}]")
    if isinstance(value, dict) and len(value) == 1 and depth < 4:
        return "a " + "".join(f"{_short(k)} {spell(v, depth + 1)}" for k, v in value.items())
    if isinstance(value, list | dict):
        return "…"
    return repr(float(f"{value:.10g}")) if isinstance(value, float) else _short(repr(value))


def _short(text: str) -> str:
    return text if len(text) <= 400 else text[:399] + "…"
