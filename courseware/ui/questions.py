"""A variant and an answer as ui/question.html draws them, and an answer as a form sends it back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.http import QueryDict

from courseware.attempts.marking import marking_of
from courseware.attempts.models import Slot
from courseware.attempts.release import Shown
from grader import questions
from grader.questions.contract import (
    Field,
    Marking,
    Raw,
    Reading,
    Section,
    SectionMarking,
    SectionSolution,
)
from grader.questions.markup import render

PREFIX = "a-"


@dataclass(frozen=True)
class Filled:
    field: Field
    value: str
    shown: str
    problem: str
    label: str = ""  # names a cell of a table


@dataclass(frozen=True)
class Block:
    section: Section
    prompt: str  # as HTML
    fields: list[Filled]
    marking: SectionMarking | None = None
    solution: SectionSolution | None = None

    @property
    def grid(self) -> list[tuple[str, list[Filled]]]:
        width = len(self.section.columns)
        rows = enumerate(self.section.rows)
        return [(title, self.fields[n * width : (n + 1) * width]) for n, title in rows]

    @property
    def verdict(self) -> tuple[str, str]:
        """A tone and its words."""
        credit = self.marking.credit if self.marking else None
        if credit is None:
            return "busy", "Waiting to be marked"
        if not any(filled.value for filled in self.fields) and not credit:
            return "bad", "Not answered"
        if credit == 1:
            return "good", "Right"
        return ("warn", "Partly right") if credit else ("bad", "Not right")


def raw_from(post: QueryDict) -> dict[str, str]:
    typed = {k.removeprefix(PREFIX): ",".join(v) for k, v in post.lists() if k.startswith(PREFIX)}
    return {
        name[:80].replace("\0", ""): text.replace("\r\n", "\n").replace("\0", "")
        for name, text in typed.items()
        if text
    }


def _filled(section: Section, raw: Raw, reading: Reading) -> list[Filled]:
    cells = (f"{row}, {column}" for row in section.rows for column in section.columns)
    return [
        Filled(
            field,
            raw.get(field.name, ""),
            reading.shown.get(field.name, ""),
            reading.problems.get(field.name, ""),
            next(cells, ""),
        )
        for field in section.fields
    ]


def blocks(
    variant: questions.Variant,
    seed: int,
    raw: Raw,
    marking: Marking | None = None,
    prompts: Sequence[str] = (),
) -> list[Block]:
    """With a marking, the blocks hold the key too. `prompts` saves drawing them again."""
    sections, reading = questions.form(variant, seed), questions.read(variant, seed, raw)
    drawn = zip(sections, prompts or [render(part.prompt) for part in sections], strict=True)
    plain = [Block(part, prompt, _filled(part, raw, reading)) for part, prompt in drawn]
    if marking is None:
        return plain
    solved = questions.solution(variant, seed).sections
    return [
        replace(block, marking=marked, solution=solution)
        for block, marked, solution in zip(plain, marking.sections, solved, strict=True)
    ]


def slot_blocks(slot: Slot, shown: Shown | None = None) -> list[Block]:
    marking = marking_of(slot) if shown and (shown.keys or shown.solutions) else None
    return blocks(slot.variant.parsed, slot.seed, slot.raw, marking, slot.variant.prompts)
