"""What a typed answer earns when it is not the key: the credit of the first rule that it fits."""

import re
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field

from grader.questions.base import NONE, Declared, Mistake, Prose, Real, exact, made
from grader.questions.contract import SectionMarking

WILDCARD = re.compile(r"(?<!\\)\*")


class Rule(Declared):
    credit: Annotated[Real, Field(ge=0, le=1)] = 0.0
    feedback: Prose = ""


def ruled(fitting: Iterable[Rule], mistakes: list[Mistake[Any]]) -> SectionMarking:
    """A named mistake says more than a rule does, so its feedback takes the rule's place."""
    rule = next(iter(fitting), None)
    credit = exact(rule.credit) if rule else NONE
    return made(credit, mistakes) if mistakes or not rule else SectionMarking(credit, rule.feedback)


def fits(pattern: str, text: str) -> bool:
    r"""Whether the whole text fits a pattern in which * is any text and \* an asterisk."""
    first, *rest = map(unescaped, WILDCARD.split(pattern))
    if not rest or not text.startswith(first):
        return not rest and text == first
    # Taking each piece at its earliest place needs no backtracking.
    at = len(first)
    for piece in rest[:-1]:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece)
    return text[at:].endswith(rest[-1])


def escaped(text: str) -> str:
    return text.replace("*", r"\*")


def unescaped(pattern: str) -> str:
    return pattern.replace(r"\*", "*")
