"""Finds a fixed question, and marks every field of a question at once."""

import tomllib

import numpy as np

from grader import questions
from grader.authoring import drawing, variants
from tests.lectures.worked_answers import UNITS


def fixed(unit, slug):
    (question,) = (
        question
        for path in UNITS.glob(f"*-{unit}/questions/*.toml")
        for question in tomllib.loads(path.read_text(encoding="utf-8"))["question"]
        if question["slug"] == slug
    )
    return question


def answers(draw):
    """The keys of a question's parts, with a table's cells row by row."""
    return [cell for part in draw["parts"] for cell in np.ravel(part["answer"])]


def marked(draw, *values):
    """The credit of each part, given a value for each field."""
    return [section.credit for section in _marking(draw, values) if section.credit is not None]


def mistake(draw, *values):
    """The names of the mistakes that these values are recognised as."""
    return [name for section in _marking(draw, values) for name in section.mistakes]


def _marking(draw, values):
    variant = variants.received(drawing.as_reply(draw), {}, "generator", 0)
    fields = [field for section in questions.form(variant, 0) for field in section.fields]
    raw = {field.name: f"{value:.6f}" for field, value in zip(fields, values, strict=True)}
    return questions.mark(variant, 0, raw).sections
