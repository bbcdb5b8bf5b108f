"""A question's variants as text for a terminal."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from grader import questions
from grader.authoring import variants
from grader.authoring.course import Question
from grader.questions import Variant

if TYPE_CHECKING:
    from grader.sandbox import Sandbox

_SHOWN, _TRIED = 3, 12


def preview(question: Question, sandbox: Sandbox | None) -> list[str]:
    if question.generated:
        made = variants.generate(question, range(_TRIED), sandbox)[:_SHOWN]
    else:
        made = [(0, variants.fixed(question))]
    texts = ("\n".join([f"=== {question.slug}, seed {seed}", *_lines(each)]) for seed, each in made)
    return [re.sub(r"\(data:image/[^)]*\)", "(image)", text) for text in texts]


def _lines(variant: Variant) -> Iterator[str]:
    solved = questions.solution(variant, 0).sections
    mistakes = list(questions.mistaken(variant, 0))
    for index, section in enumerate(questions.form(variant, 0)):
        yield f"\n{section.prompt}"
        if section.instruction:
            yield f"({section.instruction})"
        yield from (f"  {field.label}: ___" for field in section.fields if field.label)
        for field in section.fields[:1]:
            yield from (f"  o {option.label}" for option in field.options)
        if key := solved[index].key:
            yield "Key:" + ("\n" if "\n" in key else " ") + key
        yield from (f"Rubric, {each.share}: {each.text}" for each in solved[index].rubric)
        for name, raw in {
            each.name: each.raw for each in mistakes if each.section == index
        }.items():
            feedback = questions.mark(variant, 0, raw).sections[index].feedback
            yield f"Mistake, {name}: {questions.described(variant, 0, raw)[index]}\n  {feedback}"
        if explanation := solved[index].explanation:
            yield f"Explanation: {explanation}"
