"""Draws a unit's generators, and marks answers to them as a student would type them."""

import re
from functools import cache
from pathlib import Path

import numpy as np

from grader import questions
from grader.authoring import drawing, variants
from grader.authoring.generator import draws

UNITS = Path(__file__).parents[2] / "courseware/lectures/units"


@cache
def drawn(name, seeds=60):
    (path,) = UNITS.glob(f"*/questions/{name}.py")
    kept = list(draws(path, range(seeds)))
    assert len(kept) > seeds / 2
    return kept


def claims(name):
    """The draws of a true/false generator, which must be true about half of the time."""
    kept = drawn(name, 200)
    assert 0.4 < np.mean([draw["answer"] for draw in kept]) < 0.6
    return kept


def shows(draw, *values):
    """Whether the prompts hold these numbers, with their signs, in this order."""
    text = " ".join(part["prompt"] for part in [draw, *draw.get("parts", [])])
    found = re.findall(r"(?:- ?)?\d+(?:\.\d+)?", text)
    shown = iter(float(number.replace(" ", "")) for number in found)
    return all(number in shown for value in values for number in np.ravel(value))


def right(part):
    return [option["text"] for option in part["options"] if option.get("right")]


def earns(draw, value, part=None):
    """Whether a number, rounded as asked, earns full credit with the other parts left blank."""
    section = 0 if part is None else part + 1
    asked = draw if part is None else draw["parts"][part]
    variant = variants.received(drawing.as_reply(draw), {}, "generator", 0)
    (field,) = questions.form(variant, 0)[section].fields
    raw = {field.name: f"{value:.{asked['decimals']}f}"}
    return questions.mark(variant, 0, raw).sections[section].credit == 1
