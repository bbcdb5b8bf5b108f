"""A question of an attempt as the API gives it: no more than its page would show."""

from typing import Annotated

from django.http import QueryDict
from pydantic import Field

from courseware.api.errors import unusable
from courseware.api.shapes import Points, Reply, one_of
from courseware.attempts.models import Slot
from courseware.attempts.release import NOTHING, Shown
from courseware.marking import notes, reviews
from courseware.ui.questions import PREFIX, Block, raw_from
from grader import questions
from grader.questions import contract

Typed = Annotated[
    dict[Annotated[str, Field(max_length=80)], str],
    Field(
        max_length=questions.MAX_FIELDS,
        description="Text by field name. Give an option's `value`, and join several with commas.",
    ),
]


class Part(Reply):
    """The fields from `verdict` on are empty until they are released."""

    form: contract.Section
    verdict: str
    key: str
    feedback: str
    explanation: str


class RubricLine(Reply):
    text: str
    points: Points
    ticked: bool


class MarkersNote(Reply):
    section: int
    lines: list[RubricLine]
    adjustment: Points
    comment: str


class Question(Reply):
    position: int
    points: Points
    parts: list[Part]
    answer: dict[str, str] = Field(description="Yours, as it stands.")
    revision: int
    state: str = one_of(Slot.State)
    dropped: bool = Field(description="It counts for nobody.")
    earned: Points | None = Field(description="Null until it is released.")
    notes: list[MarkersNote]


def part_of(block: Block, shown: Shown, on_paper: bool = False) -> Part:
    """An answer on paper is not here to be judged."""
    marking, solution = block.marking, block.solution
    keyed = shown.keys and block.fields and solution
    return Part(
        form=block.section,
        verdict=block.verdict[1] if keyed and not on_paper else "",
        key=solution.key if keyed and solution else "",
        feedback=marking.feedback if keyed and shown.solutions and marking else "",
        explanation=solution.explanation if shown.solutions and solution else "",
    )


def question_of(
    slot: Slot, blocks: list[Block], shown: Shown = NOTHING, on_paper: bool = False
) -> Question:
    marked = shown.keys and reviews.shows_points(slot)
    return Question.of(
        slot,
        parts=[part_of(block, shown, on_paper) for block in blocks],
        answer=slot.raw,
        earned=slot.earned if marked else None,
        notes=notes.notes(slot) if marked and slot.override is None else [],
    )


def raw_of(typed: dict[str, str], variant: questions.Variant, seed: int) -> dict[str, str]:
    """As the page would send it. A page can't misname a field, but a script can."""
    names = [field.name for section in questions.form(variant, seed) for field in section.fields]
    if unknown := sorted(typed.keys() - set(names)):
        raise unusable([f"It has no field “{unknown[0]}”. Its fields are {', '.join(names)}."])
    posted = QueryDict(mutable=True)
    posted.update({PREFIX + name: text for name, text in typed.items()})
    return raw_from(posted)
