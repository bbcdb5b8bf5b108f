"""Runs a generator: this is the part that is inside the sandbox.

The file is run afresh for every seed, so nothing that it keeps between calls can make a variant
depend on the rest of its batch. Each draw leaves as JSON, and is validated outside.
"""

import json
import math
import random
import signal
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from numbers import Real
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from grader.sandbox import Channel

DRAW_SECONDS = 20  # of CPU time, with room for the first draw's imports
_MODULE = "heldout_generator"


class TooSlow(BaseException):
    """Not an Exception, so that a generator's own retry loop can't swallow it."""


def main(channel: Channel) -> None:
    order = json.loads(channel.receive())
    signal.signal(signal.SIGPROF, _too_slow)
    signal.setitimer(signal.ITIMER_PROF, order["seconds"])
    for reply in replies(order["file"], order["source"], order["seeds"]):
        signal.setitimer(signal.ITIMER_PROF, order["seconds"])
        channel.send(reply)


def replies(file: str, source: str, seeds: Iterable[int]) -> Iterator[bytes]:
    """For each seed {"draw": …}, or {"error": …, "line": …} and no more."""
    try:
        code = compile(source, file, "exec")
        for seed in seeds:
            yield as_reply(draw(code, seed))
    except (Exception, SystemExit, TooSlow) as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == file]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        name = "" if isinstance(error, TooSlow) else f"{type(error).__name__}: "
        yield json.dumps({"error": f"{name}{error}"[:500], "line": line}).encode()


def draw(code: CodeType, seed: int) -> dict[str, Any] | None:
    # Dataclasses look their module up by name.
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    try:
        exec(code, module.__dict__)
        made = module.generate(random.Random(seed))
    finally:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
    if made is not None and not isinstance(made, dict):
        raise TypeError(f"generate must return a dict or None, not {type(made).__name__}")
    return made


def as_reply(made: Mapping[str, Any] | None) -> bytes:
    return json.dumps({"draw": None if made is None else _question(_plain(made))}).encode()


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, Mapping):
        inputs = "inputs" if "kind" in value else None
        return {str(key): _plain(item) for key, item in value.items() if key != inputs}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    raise TypeError(f"a question holds text, numbers, lists and dicts, not {type(value).__name__}")


def _question(data: Any) -> Any:
    """Without the mistakes that these numbers leave undefined."""
    if isinstance(data, dict):
        if isinstance(data.get("mistakes"), list):
            data["mistakes"] = [each for each in data["mistakes"] if _is_possible(each)]
        if isinstance(data.get("parts"), list):
            data["parts"] = [_question(part) for part in data["parts"]]
    return data


def _is_possible(mistake: Any) -> bool:
    match mistake:
        case {"answer": answer} | [_, answer, *_]:
            return _is_defined(answer)
    return True


def _is_defined(answer: Any) -> bool:
    if isinstance(answer, list):
        return all(map(_is_defined, answer))
    return math.isfinite(answer) if isinstance(answer, float) else answer is not None


def _too_slow(*_: object) -> NoReturn:
    raise TooSlow("this draw ran out of time here; is a loop endless?")
