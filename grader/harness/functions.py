"""The sandbox's side of a function exercise. Each function has a run of its own.

in   the order, and the examples
out  ready; in, go on
out  loaded, once the file has run, and in, go on; or failed
out  open, with a result for each example; or failed
in   further cases, once output has been cut off; out, their results; and so on
"""

import contextlib
import io
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.contract import Status
from grader.harness import plots, replies, wire
from grader.harness.orders import FunctionOrder, reply, report_and_wait, take
from grader.harness.script import Script
from grader.harness.values import plain, spell
from grader.sandbox.channel import Channel


def main(channel: Channel) -> None:
    order: FunctionOrder = take(channel)
    script, examples = Script(order), wire.loads(channel.receive())
    report_and_wait(channel, "ready")
    results, during = [], ""
    try:
        with contextlib.ExitStack() as muted:
            if order.quiet:
                plots.collect()
                muted.enter_context(contextlib.redirect_stdout(io.StringIO()))
                muted.enter_context(contextlib.redirect_stderr(io.StringIO()))
            script.run()
        report_and_wait(channel, "loaded")
        function = script.names.get(order.function)
        if not callable(function):
            message = f"Your code does not define a function called {order.function}."
            replies.close_open_phase(channel, "failed", message=message, status=Status.INVALID)
            return
        for case in examples:
            during = f"In {order.function}({', '.join(map(spell, case))}):\n"
            results.append({"value": _call(function, case)})
    except BaseException as error:
        replies.raised(channel, error, script, list, during)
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
