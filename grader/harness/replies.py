"""How the harness reports a failure: in full in the open phase, by its cause alone afterwards."""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict

from grader.contract import Diagnosis, Status
from grader.harness import causes, hints, plots, tracebacks
from grader.harness.orders import reply
from grader.harness.script import Script
from grader.sandbox.channel import Channel

MAX_MESSAGE = 1000
MAX_TRACEBACK = 12_000
MAX_HINTS = 8


def close_open_phase(
    channel: Channel,
    step: str,
    found: Iterable[Diagnosis] = (),
    message: str = "",
    traceback: str = "",
    **fields: object,
) -> None:
    images = plots.collect()
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
    reply(
        channel,
        step,
        message=_printable(message, MAX_MESSAGE),
        traceback=_printable(traceback, MAX_TRACEBACK),
        hints=[
            {key: _printable(text, MAX_TRACEBACK) for key, text in asdict(hint).items()}
            for hint in list(found)[:MAX_HINTS]
        ],
        plots=images,
        **fields,
    )


def raised(
    channel: Channel,
    error: BaseException,
    script: Script,
    coach: Callable[[], list[Diagnosis]],
    during: str = "",
) -> None:
    place = tracebacks.places(error, script.program)[-1:]
    where = "".join(f" at {cell.place(line)}" for cell, line, _ in place)
    who = "Your code" if place else "Your model"
    headline = tracebacks.headline(error).partition("\n")[0]
    close_open_phase(
        channel,
        "failed",
        advice(lambda: hints.for_error(error, script)) or advice(coach),
        f"{who} stopped{where}. {headline}",
        during + tracebacks.render(error, script.program),
        status=Status.MEMORY if isinstance(error, MemoryError) else Status.ERROR,
    )


def hidden_failure(error: BaseException, script: Script) -> dict[str, object]:
    return {"cause": causes.of(error), "place": tracebacks.innermost(error, script.program)}


def advice(work_out: Callable[[], list[Diagnosis]]) -> list[Diagnosis]:
    """Hints poke at the student's objects, which can do anything. That must not change a result."""
    try:
        return work_out()
    except Exception:
        return []


def _printable(text: str, limit: int) -> str:
    text = text if len(text) <= limit else text[: limit - 1] + "…"
    return text.encode(errors="replace").decode()
