"""What a format hands over: each question's place, and a way to build it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from grader.authoring.banks.bank import BankError
from grader.datasets.text import NotText, decode

Content = dict[str, Any]  # the keys of a question, as an author would write them


@dataclass
class Draft:
    """What is gathered beside one question's content while it is built."""

    find: Callable[[str], bytes | None] = lambda source: None  # an image, by its address
    notes: list[str] = field(default_factory=list)
    images: dict[str, str] = field(default_factory=dict)  # base64, by our name for each
    image_bytes: int = 0


class Entry(NamedTuple):
    where: str
    build: Callable[[Draft], Content]  # raises Unfit
    title: str = ""
    category: tuple[str, ...] = ()
    ident: str = ""
    points: str = ""


@dataclass(frozen=True)
class Source:
    content: bytes

    @cached_property
    def text(self) -> str:
        """With plain line ends. Raises BankError if the bytes are no text."""
        try:
            text = decode(self.content)
        except NotText:
            text = "\0"
        except UnicodeError:
            raise BankError("its text is in mixed encodings; save it as UTF-8") from None
        if "\0" in text:
            raise BankError("it is not GIFT, Aiken, Moodle XML or QTI 1.2, nor any other text")
        text = text.replace("\ufeff", "").removesuffix("\x1a")
        return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


class Format(NamedTuple):
    name: str
    recognises: Callable[[Source], bool]
    entries: Callable[[Source], Iterable[Entry | str]]  # a string is a warning about the file
