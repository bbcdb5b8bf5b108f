"""The variants of a question: the one of a fixed question, and those that a generator draws."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

from grader import questions
from grader.authoring import drawing
from grader.authoring.course import Question
from grader.authoring.images import embedded, named_in, strings
from grader.contract import AuthorError, Limits, Problem
from grader.questions import Fault, InvalidQuestion, Variant

if TYPE_CHECKING:
    from grader.sandbox import Sandbox

MAX_SEEDS = 10_000  # of one batch
MAX_DRAW_BYTES = 4 * 1024**2
MAX_BATCH_BYTES = 512 * 1024**2


def fixed(question: Question) -> Variant:
    """Raises InvalidQuestion for content that `load_course` would have refused."""
    data = {key: value for key, value in question.content.items() if key != "images"}
    return questions.load(embedded(data, question.content.get("images", {})))


def generate(
    question: Question, seeds: Sequence[int], sandbox: Sandbox | None
) -> list[tuple[int, Variant]]:
    """The variant of each seed that is not discarded. Raises AuthorError or SandboxFailure.

    With no sandbox the author's code runs in this process, so it must be the operator's own.
    """
    made = outcomes(question, seeds, sandbox)
    return [(seed, variant) for seed, variant in made if isinstance(variant, Variant)]


def outcomes(
    question: Question, seeds: Sequence[int], sandbox: Sandbox | None
) -> list[tuple[int, Variant | str]]:
    """For every seed its variant, or why it was discarded."""
    if len(seeds) > MAX_SEEDS:
        raise ValueError(f"A batch may have up to {MAX_SEEDS:,} seeds, not {len(seeds):,}.")
    file, source = file_name(question), question.content["source"]
    if sandbox is None:
        with redirect_stdout(io.StringIO()):
            replies = list(drawing.replies(file, source, seeds))
    else:
        replies = _confined(file, source, seeds, sandbox) if seeds else []
    images = question.content.get("images", {})
    drawn = zip(seeds, replies, strict=False)  # the replies end early only with an error
    return [(seed, received(reply, images, file, seed)) for seed, reply in drawn]


def file_name(question: Question) -> str:
    return question.slug.replace("-", "_") + ".py"


def received(reply: bytes, images: Mapping[str, str], file: str, seed: int) -> Variant | str:
    """The variant in a generator's reply, which is not trusted, or why it is discarded."""
    try:
        match json.loads(reply):
            case {"draw": None}:
                return "generate returned None"
            case {"draw": dict(data)}:
                return sound(embedded(data, images))
            case {"error": str(message), "line": line}:
                place = f"line {line}, " if isinstance(line, int) else ""
                raise AuthorError(Problem(file, f"{place}seed {seed}", message))
    except InvalidQuestion as error:
        if all(fault.repeat for fault in error.faults):
            return error.faults[0].message
        places = [", ".join(filter(None, [f"seed {seed}", fault.key])) for fault in error.faults]
        messages = [fault.message for fault in error.faults]
        raise AuthorError(
            *map(Problem, [file] * len(places), places, messages, strict=True)
        ) from None
    except ValueError, RecursionError:
        pass
    raise AuthorError(Problem(file, f"seed {seed}", "what it sent is not a question"))


def sound(data: Mapping[str, Any]) -> Variant:
    """A variant that can be stored, shown and marked fairly. Raises InvalidQuestion."""
    variant = questions.load(data)
    if faults := [*_unshowable(data), *_unfair(variant)]:
        raise InvalidQuestion(*dict.fromkeys(faults))
    return variant


def _unshowable(data: Mapping[str, Any]) -> Iterator[Fault]:
    for key, text in strings(data):
        if "\0" in text:
            yield Fault(key, "text can't hold a NUL character")
        for name in named_in(text):
            yield Fault(key, f"{name}: write an image of the unit's folder as ![words](its path)")


def _unfair(variant: Variant) -> Iterator[Fault]:
    key = questions.solution(variant, 0).raw
    marking = questions.mark(variant, 0, key)
    if questions.read(variant, 0, key).problems or any(
        section.credit not in (None, 1) for section in marking.sections
    ):
        yield Fault("answer", "the key, typed as a student would, does not earn full credit")
    for section, name, raw in questions.mistaken(variant, 0):
        if questions.mark(variant, 0, raw).sections[section].credit == 1:
            place = f"parts[{section}].mistakes" if section else "mistakes"
            yield Fault(place, f'"{name}" can\'t be told from the right answer', repeat=True)


def _confined(file: str, source: str, seeds: Sequence[int], sandbox: Sandbox) -> list[bytes]:
    from grader.sandbox import Stopped

    seconds = drawing.DRAW_SECONDS
    order = {"file": file, "source": source, "seeds": list(seeds), "seconds": seconds}
    limits = Limits(seconds=seconds + 1 + len(seeds), memory_mb=1024)
    replies: list[bytes] = []
    size = 0
    try:
        with sandbox.fork(f"{drawing.__name__}:main", limits) as child:
            child.send(json.dumps(order).encode())
            child.cut_output()
            while len(replies) < len(seeds):
                replies.append(child.receive(min(MAX_DRAW_BYTES, MAX_BATCH_BYTES - size)))
                size += len(replies[-1])
                if replies[-1].startswith(b'{"error"'):
                    break
    except Stopped as stop:
        too_large = (
            f"a variant may take {MAX_DRAW_BYTES >> 20} MB, and a batch {MAX_BATCH_BYTES >> 20}"
        )
        message = too_large if stop.reason == "protocol" else f"the generator ended early ({stop})"
        raise AuthorError(Problem(file, f"seed {seeds[len(replies)]}", message)) from None
    return replies
