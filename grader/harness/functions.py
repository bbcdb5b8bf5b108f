"""The sandbox's side of a function exercise. Each function has a run of its own.

in   the order, and the examples
out  ready
out  loaded, once the file has run; or failed
out  open, with a result for each example; or failed
in   further cases, once output has been cut off; out, their results; and so on
"""

import contextlib
import io
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.contract import Status
from grader.harness import plots, replies, wire
from grader.harness.orders import FunctionOrder, reply, take
from grader.harness.script import Script
from grader.sandbox.channel import Channel

MAX_DEPTH = 8


def main(channel: Channel) -> None:
    order: FunctionOrder = take(channel)
    script, examples = Script(order), wire.loads(channel.receive())
    reply(channel, "ready")
    try:
        with contextlib.ExitStack() as muted:
            if order.quiet:
                plots.collect()
                muted.enter_context(contextlib.redirect_stdout(io.StringIO()))
                muted.enter_context(contextlib.redirect_stderr(io.StringIO()))
            script.run()
        reply(channel, "loaded")
        function = script.names.get(order.function)
        if not callable(function):
            message = f"Your code does not define a function called {order.function}."
            replies.close_open_phase(channel, "failed", message=message, status=Status.INVALID)
            return
        results = [{"value": _call(function, case)} for case in examples]
    except BaseException as error:
        replies.raised(channel, error, script, list)
        return
    replies.close_open_phase(channel, "open", results=results)
    while True:
        cases = wire.loads(channel.receive())
        reply(channel, "hidden", results=[_attempt(function, case, script) for case in cases])


def _attempt(function: Callable[..., Any], case: list[Any], script: Script) -> dict[str, object]:
    try:
        return {"value": _call(function, case)}
    except BaseException as error:
        return {"failure": replies.hidden_failure(error, script)}


def _call(function: Callable[..., Any], case: list[Any]) -> object:
    return plain(function(*map(_argument, case)))


def _argument(value: Any) -> Any:
    """Arrays of text travel as objects; give them back their own dtype."""
    of_objects = isinstance(value, np.ndarray) and value.dtype == object
    return (
        value.astype(str) if of_objects and all(isinstance(v, str) for v in value.flat) else value
    )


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
