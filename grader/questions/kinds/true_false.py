"""A statement that is true or false."""

from typing import Literal

from grader.questions.base import FULL, NONE, Flag, Part, Prose, Typed, Values
from grader.questions.contract import Field, Section, SectionMarking
from grader.questions.layout import Layout, options, picked_one

_OPTIONS = options(["True", "False"])


class TrueFalse(Part):
    kind: Literal["true-false"]
    answer: Flag
    if_right: Prose = ""
    if_wrong: Prose = ""

    def section(self, layout: Layout) -> Section:
        return Section(
            self.prompt, "True or false?", (Field(layout.field(), "radio", "", _OPTIONS),)
        )

    def judge(self, layout: Layout, typed: Typed, earlier: Values) -> SectionMarking:
        if typed == self.right(layout):
            return SectionMarking(FULL, self.if_right)
        return SectionMarking(NONE, self.if_wrong)

    def right(self, layout: Layout) -> Typed:
        return ("0" if self.answer else "1",)

    def words(self, layout: Layout, typed: Typed) -> str:
        place = picked_one(typed[0], len(_OPTIONS))
        return "" if place is None else _OPTIONS[place].label
