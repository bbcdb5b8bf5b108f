"""What is wrong with declared content, in an author's terms."""

from collections.abc import Iterable
from typing import NamedTuple

from pydantic import ValidationError
from pydantic_core import ErrorDetails, PydanticCustomError

_PLAINER = {
    "missing": "this key is required",
    "extra_forbidden": "this key is not known here",
    "tuple_type": "expected a list",
    "model_type": "expected a table",
    "dict_type": "expected a table",
}


class Fault(NamedTuple):
    key: str  # such as "parts[2].options[1].text", counting from 1
    message: str
    repeat: bool = False  # two entries are equal, which a generator may draw by chance

    def __str__(self) -> str:
        return f"{self.key}: {self.message}" if self.key else self.message


class InvalidQuestion(ValueError):
    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "; ".join(map(str, self.faults))


def require_distinct(texts: Iterable[str], what: str) -> None:
    """For a validator: refuse entries that would look the same on the page."""
    seen = set()
    for text in texts:
        shown = " ".join(text.split())
        if shown in seen:
            context = {"what": what, "text": shown[:60]}
            raise PydanticCustomError("repeat", 'two {what} are both "{text}"', context)
        seen.add(shown)


def faults_of(error: ValidationError) -> tuple[Fault, ...]:
    details = error.errors(include_url=False)
    # pydantic also calls a list too short when it dropped the entries that it found faulty.
    parents = {detail["loc"][:end] for detail in details for end in range(len(detail["loc"]))}
    return tuple(
        Fault(_key(detail["loc"]), _message(detail), detail["type"] == "repeat")
        for detail in details
        if detail["type"] != "too_short" or detail["loc"] not in parents
    )


def _key(location: tuple[int | str, ...]) -> str:
    if location[:1] == ("parts",):
        location = location[:2] + location[3:]  # the third step is the part's kind
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in location)
    return "".join(steps).removeprefix(".")


def _message(detail: ErrorDetails) -> str:
    message = _PLAINER.get(detail["type"]) or detail["msg"].removeprefix("Value error, ")
    message = message.replace("Tuple should", "The list should").replace(" after validation", "")
    if message.startswith("Input should"):
        return f"should{message.removeprefix('Input should')}, not {detail['input']!r:.60}"
    return message
