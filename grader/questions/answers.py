"""What a page does with a variant of any kind: show it, read an answer, mark it, explain it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from types import MappingProxyType
from typing import NamedTuple

from grader.questions.base import FULL, NONE, Part, Typed, Variant, exact
from grader.questions.contract import (
    Field,
    Marking,
    Raw,
    Reading,
    Section,
    SectionMarking,
    SectionSolution,
    Solution,
)
from grader.questions.layout import Layout, picked, picked_one
from grader.questions.limits import MAX_ESSAY, MAX_TEXT
from grader.questions.numbers import Unreadable, parse, shown, with_unit


class _Placed(NamedTuple):
    part: Part
    layout: Layout
    fields: tuple[Field, ...]

    def typed(self, raw: Raw) -> Typed:
        texts = [raw.get(field.name) for field in self.fields]
        return tuple([text.strip() if isinstance(text, str) else "" for text in texts])

    def raw(self, typed: Typed) -> dict[str, str]:
        return {field.name: text for field, text in zip(self.fields, typed, strict=True)}


class Mistaken(NamedTuple):
    section: int
    name: str
    raw: dict[str, str]  # right in every other section


def form(variant: Variant, seed: int) -> tuple[Section, ...]:
    return tuple(
        member.section(Layout(seed, index)) if isinstance(member, Part) else Section(member.prompt)
        for index, member in enumerate(variant.sections())
    )


def read(variant: Variant, seed: int, raw: Raw) -> Reading:
    understood: dict[str, str] = {}
    problems: dict[str, str] = {}
    texts: list[str] = []
    for placed in _placed(variant, seed):
        typed = placed.typed(raw)
        texts += typed
        for place, problem in placed.part.clash(typed).items():
            problems[placed.fields[place].name] = problem
        for field, text in zip(placed.fields, typed, strict=True):
            try:
                if text and (reading := _understood(field, text)):
                    understood[field.name] = reading
            except Unreadable as error:
                problems[field.name] = str(error)
    return Reading(understood, problems, blank=not any(texts), complete=all(texts))


def mark(
    variant: Variant, seed: int, raw: Raw, awarded: Mapping[int, Fraction] = MappingProxyType({})
) -> Marking:
    """`awarded` is a person's credit by section, which stands in place of any automatic credit."""
    sections = [SectionMarking(None)] * len(variant.sections())
    earlier: dict[str, float] = {}
    earned = total = NONE
    waiting = False
    for placed in _placed(variant, seed):
        part, layout, typed = placed.part, placed.layout, placed.typed(raw)
        marking = part.judge(layout, typed, earlier) if any(typed) else SectionMarking(NONE)
        if part.also and any(typed) and part.words(layout, typed) in part.also:
            marking = SectionMarking(FULL)
        if layout.section in awarded:
            marking = replace(
                marking, credit=min(max(Fraction(awarded[layout.section]), NONE), FULL)
            )
        if part.name:
            earlier.update(part.values(typed))
        sections[layout.section] = marking
        waiting |= marking.credit is None
        weight = exact(part.weight)
        earned += weight * (marking.credit or NONE)
        total += weight
    return Marking(earned / total, waiting, tuple(sections))


def solution(variant: Variant, seed: int) -> Solution:
    raw: dict[str, str] = {}
    sections = [SectionSolution("", member.explanation) for member in variant.sections()]
    for placed in _placed(variant, seed):
        part, layout = placed.part, placed.layout
        raw |= placed.raw(part.right(layout))
        sections[layout.section] = SectionSolution(
            part.key(layout), part.explanation, part.criteria()
        )
    return Solution(raw, tuple(sections))


def described(variant: Variant, seed: int, raw: Raw) -> tuple[str, ...]:
    """The answer to each section as Markdown; empty for a stem and for what is unanswered."""
    words = [""] * len(variant.sections())
    for placed in _placed(variant, seed):
        if any(typed := placed.typed(raw)):
            words[placed.layout.section] = placed.part.words(placed.layout, typed)
    return tuple(words)


def mistaken(variant: Variant, seed: int) -> Iterator[Mistaken]:
    """The answers of students who each make one declared mistake."""
    right = solution(variant, seed).raw
    for placed in _placed(variant, seed):
        for name, typed in placed.part.mistaken(placed.layout):
            yield Mistaken(placed.layout.section, name, right | placed.raw(typed))


def _placed(variant: Variant, seed: int) -> Iterator[_Placed]:
    for index, member in enumerate(variant.sections()):
        if isinstance(member, Part):
            layout = Layout(seed, index)
            yield _Placed(member, layout, member.section(layout).fields)


def _understood(field: Field, text: str) -> str:
    """Only a number is echoed: the other controls show their own state."""
    if field.control == "number":
        return with_unit(shown(parse(text, field.unit)), field.unit)
    if field.options:
        pick = picked if field.control == "checkbox" else picked_one
        if pick(text, len(field.options)) is None:
            raise Unreadable("Choose from the options shown.")
        return ""
    # A browser counts a line end as one character, and may send two.
    length = len(text) - text.count("\r\n")
    if length > (limit := MAX_ESSAY if field.control == "essay" else MAX_TEXT):
        raise Unreadable(f"This has {length:,} characters, and the limit is {limit:,}.")
    return ""
