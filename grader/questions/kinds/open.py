"""An answer in the student's own words, which a person marks against a rubric."""

from typing import Annotated, Literal

import pydantic

from grader.questions.base import Declared, Markdown, Part, Prose, Real, Typed, Values, exact
from grader.questions.contract import Criterion, Field, Section, SectionMarking
from grader.questions.layout import Layout
from grader.questions.limits import MAX_ENTRIES, MAX_ESSAY
from grader.questions.quoting import literal


class Point(Declared):
    text: Markdown
    points: Annotated[Real, pydantic.Field(ge=0.001, le=1000)] = 1.0


class Open(Part):
    kind: Literal["open"]
    answer: Prose = ""
    rubric: tuple[Point, ...] = pydantic.Field(min_length=1, max_length=MAX_ENTRIES)

    def section(self, layout: Layout) -> Section:
        return Section(self.prompt, "Answer in your own words.", (Field(layout.field(), "essay"),))

    def judge(self, layout: Layout, typed: Typed, earlier: Values) -> SectionMarking:
        return SectionMarking(None)

    def right(self, layout: Layout) -> Typed:
        return (self.answer[:MAX_ESSAY] or "An answer that meets the rubric.",)

    def words(self, layout: Layout, typed: Typed) -> str:
        return literal(typed[0])

    def key(self, layout: Layout) -> str:
        return self.answer

    def criteria(self) -> tuple[Criterion, ...]:
        total = sum(exact(point.points) for point in self.rubric)
        return tuple(Criterion(point.text, exact(point.points) / total) for point in self.rubric)
