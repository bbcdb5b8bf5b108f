"""A first prompt, for the instructor to edit. It describes training rows alone."""

import re
from collections.abc import Sequence

from grader.authoring.proposing.choices import Choices
from grader.authoring.proposing.profile import Column, Holds
from grader.contract import Kind
from grader.scoring.catalogue import METRICS

_LISTED = 100  # columns; the task's page lists them all
_FEW = 8  # categories, up to which they are named


def _code(text: str) -> str:
    """As a code span, inside which Markdown reads nothing."""
    text = " ".join(text.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _line(column: Column) -> str:
    what = str(column.holds)
    if column.holds is Holds.CATEGORIES and column.distinct <= _FEW:
        what = "one of " + ", ".join(_code(label) for label, _ in column.commonest)
    return f"- {_code(column.name)}: {what}{'; has gaps' * bool(column.gaps)}"


def _goal(choices: Choices) -> str:
    target = _code(choices.target)
    if choices.kind is Kind.CLUSTERING:
        return "Find the groups among these rows. The training rows have no labels."
    if choices.kind is Kind.ANOMALY:
        return "Score each row by how unusual it is. The training rows have no labels."
    if choices.kind is Kind.CLASSIFICATION and choices.positive is not None:
        return f"Predict {target}. The positive class is {_code(choices.positive)}."
    return f"Predict {target} from the other columns."


def prompt(choices: Choices, features: Sequence[Column]) -> str:
    metric, split = METRICS[choices.metric], choices.split
    marking = [
        f"Your model's {metric.phrase} on rows that you have not seen decides the mark.",
        f"{'Higher' if metric.higher_is_better else 'Lower'} is better.",
    ]
    if metric.needs_probabilities and choices.kind is Kind.CLASSIFICATION:
        marking.append("Your model needs `predict_proba`.")
    if split.time:
        marking.append(f"The hidden rows are the latest by {_code(split.time)}.")
    if split.group:
        marking.append(f"No value of {_code(split.group)} is in both training and hidden rows.")
    lines = [_line(column) for column in features[:_LISTED]]
    lines += [f"- and {len(features) - _LISTED:,} more"] * (len(features) > _LISTED)
    parts = [_goal(choices), "## Columns", "\n".join(lines), "## Marking", " ".join(marking)]
    return "\n\n".join(parts) + "\n"
