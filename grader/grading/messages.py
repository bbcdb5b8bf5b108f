"""Every message that a run may send. The submission can write any of them, so each is checked."""

import struct
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter

from grader.grading.cases import MAX_CASES
from grader.harness import wire
from grader.harness.causes import Cause
from grader.harness.plots import MAX_PLOT_BYTES, MAX_PLOTS
from grader.harness.replies import MAX_HINTS, MAX_MESSAGE, MAX_TRACEBACK

_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_MAX_PIXELS = 4000  # a side; a small file can otherwise unfold into gigabytes in a browser

# Room for the plots, hints and traceback of the open phase.
OPEN_BYTES = MAX_PLOTS * MAX_PLOT_BYTES + 1024**2


def storable(text: str) -> str:
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()


def _is_png(image: bytes) -> bool:
    sides = image[len(_PNG) : len(_PNG) + 8]
    sized = len(sides) == 8 and max(struct.unpack(">II", sides)) <= _MAX_PIXELS
    return image.startswith(_PNG) and sized


Short = Annotated[str, Field(max_length=MAX_MESSAGE), AfterValidator(storable)]
Long = Annotated[str, Field(max_length=MAX_TRACEBACK), AfterValidator(storable)]
Slug = Annotated[str, Field(pattern=r"^[a-z_-]{0,40}$")]
Image = Annotated[bytes, Field(max_length=MAX_PLOT_BYTES, strict=True)]
Images = Annotated[
    list[Image],
    Field(max_length=MAX_PLOTS),
    AfterValidator(lambda images: list(filter(_is_png, images))),
]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True)


class Hint(_Part):
    code: Slug
    title: Long
    advice: Long
    fix: Long
    topic: Slug


class Answer(_Part):
    values: np.ndarray
    probabilities: np.ndarray | None = None
    classes: np.ndarray | None = None


class Failure(_Part):
    cause: Cause
    place: tuple[int, int] | None


class Call(_Part):
    """One call of a function: what it returned, unless it failed."""

    value: Any = None
    failure: Failure | None = None


class Signal(_Part):
    step: Literal["ready", "train", "loaded"]


class Shown(_Part):
    message: Short
    traceback: Long
    hints: Annotated[list[Hint], Field(max_length=MAX_HINTS)]
    plots: Images


class Failed(Shown):
    step: Literal["failed"]
    status: Literal["error", "invalid", "memory"]  # it can't blame the author or the platform


class Opened(Shown):
    step: Literal["open"]
    answer: Answer | None = None
    results: Annotated[list[Call], Field(max_length=MAX_CASES)] = []
    data: bytes = b""


class Hidden(_Part):
    step: Literal["hidden"]
    answer: Answer | None = None
    results: Annotated[list[Call], Field(max_length=MAX_CASES)] = []


class HiddenFailed(Failure):
    step: Literal["hidden_failed"]


Message = Signal | Failed | Opened | Hidden | HiddenFailed
_MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="step")])


def read(content: bytes) -> Message:
    """Raises ValueError for anything else."""
    return _MESSAGE.validate_python(wire.loads(content))
