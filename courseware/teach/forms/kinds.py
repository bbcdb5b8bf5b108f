"""The form of each kind of fixed question, and a question's keys to and from its values."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from courseware.refusal import Refused
from courseware.teach.forms.nested import Group, Shape, Text, Values
from grader.questions import numbers
from grader.questions.limits import MAX_PARTS, MAX_SIDE

TITLES = {
    "choice": "Choose one",
    "multi-select": "Tick all that apply",
    "true-false": "True or false",
    "number": "Number",
    "text": "Short text",
    "matching": "Matching",
    "sorting": "Sorting into categories",
    "ordering": "Ordering",
    "table": "Table of numbers",
    "open": "Open answer",
    "parts": "Several parts",
}
LISTS = ("accept", "distractors", "items", "rows", "columns", "also")  # rows of one value each


def _written(value: object) -> object:
    return repr(value).removesuffix(".0") if isinstance(value, float) else value


def _real(text: str) -> float:
    try:
        return float(numbers.parse(text))
    except (numbers.Unreadable, OverflowError) as error:
        raise ValidationError(str(error)) from error


class Real(Text):
    def prepare_value(self, value: Any) -> Any:
        return _written(value)

    def clean(self, value: Any) -> Any:
        return _real(text) if (text := super().clean(value)) else None


class Matrix(Text):
    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return "\n".join("  ".join(str(_written(cell)) for cell in row) for row in value)

    def clean(self, value: Any) -> Any:
        rows = (re.sub(r";|,\s", " ", line).split() for line in super().clean(value).split("\n"))
        return [[_real(cell) for cell in row] for row in rows if row]


def _flag(label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


def _menu(label: str, **choices: str) -> forms.ChoiceField:
    listed = [("" if n == 0 else key, text) for n, (key, text) in enumerate(choices.items())]
    return forms.ChoiceField(label=label, choices=listed, required=False)


def kind_menu(titles: dict[str, str]) -> forms.ChoiceField:
    widget = forms.Select({"data-redraw": ""})
    return forms.ChoiceField(label="Kind", choices=list(titles.items()), widget=widget)


def _rows(legend: str, noun: str, shape: Shape, **options: Any) -> Group:
    return Group(legend, noun, lambda kind: shape, **options)


def _list(legend: str, noun: str, value: forms.Field, **options: Any) -> Group:
    return _rows(legend, noun, Shape({"value": value}), **options)


def _usual(answer: type[Text], rows: int = 0) -> dict[str, forms.Field | Group]:
    mistake = {
        "name": Text("Name"),
        "answer": answer("Answer", rows),
        "feedback": Text("Feedback", 1),
    }
    return {
        "accept": _list("Other right answers", "answer", answer("Also right", rows)),
        "mistakes": _rows(
            "Usual mistakes", "mistake", Shape(mistake), hint="Each is counted under its name."
        ),
    }


def _rules(hint: str, **own: forms.Field) -> dict[str, forms.Field | Group]:
    rule = own | {"credit": Real("Credit", help_text=SHARE), "feedback": Text("Feedback", 1)}
    hint = f"The first rule that fits gives its credit. {hint}"
    return {
        "rules": _rows("Credit for other answers", "rule", Shape(rule), hint=hint),
        "if_right": IF_RIGHT,
    }


SHARE = "A share, such as 0.5."
IF_RIGHT = Text("Feedback if right", 1)
OPTION = Shape(
    {"text": Text("Text", 1), "right": _flag("Right")},
    {
        "feedback": Text("Feedback", 1),
        "mistake": Text("Mistake it shows"),
        "credit": Real("Credit", help_text=SHARE),
        "last": _flag("Keep it last"),
    },
    "Feedback and credit",
)
OPTIONS = {
    "options": _rows("Options", "option", OPTION, least=4),
    "unshuffled": _flag("Keep the options in this order"),
}
SCORING = _menu("Scoring", partial="Partial credit", all="All or nothing")
PRECISION = {
    "decimals": forms.IntegerField(label="Decimal places", required=False),
    "figures": forms.IntegerField(label="Significant figures", required=False),
    "absolute": Real("Within this distance"),
    "relative": Real("Within this share", help_text="Such as 1%."),
    "unit": Text("Unit"),
}
KEYS: dict[str, dict[str, Any]] = {
    "choice": OPTIONS,
    "multi-select": OPTIONS
    | {
        "scoring": _menu(
            "Scoring", partial="Partial credit", all="All or nothing", weights="By credit"
        )
    },
    "true-false": {
        "truth": _menu("Answer", none="Choose…", true="True", false="False"),
        "if_right": IF_RIGHT,
        "if_wrong": Text("Feedback if wrong", 1),
    },
    "number": {
        "answer": Real("Answer", help_text="Unrounded."),
        **PRECISION,
        **_usual(Real),
        **_rules("A blank number fits any.", answer=Real("Number"), absolute=Real("Give or take")),
    },
    "text": {
        "answer": Text("Answer"),
        "exact": _flag("Case and spacing count"),
        **_usual(Text),
        **_rules("* stands for any text.", answer=Text("Text")),
    },
    "matching": {
        "pairs": _rows(
            "Pairs", "pair", Shape({"left": Text("Item", 1), "right": Text("Its match")}), least=3
        ),
        "distractors": _list("Matches that fit nothing", "distractor", Text("Distractor")),
        "scoring": SCORING,
    },
    "sorting": {
        "sorted": _rows(
            "Items",
            "item",
            Shape({"item": Text("Item", 1), "category": Text("Category")}),
            hint="A row with no item makes an empty category.",
            least=4,
            most=100,
        ),
        "scoring": SCORING,
    },
    "ordering": {
        "items": _list("Items in the right order", "item", Text("Item", 1), least=3),
        "scoring": SCORING,
    },
    "table": {
        "rows": _list("Rows", "row", Text("Row heading"), least=2, most=MAX_SIDE),
        "columns": _list("Columns", "column", Text("Column heading"), least=2, most=MAX_SIDE),
        "answer": Matrix(
            "Answer", 3, help_text="A line for each row, with spaces between numbers."
        ),
        **PRECISION,
        "scoring": SCORING,
        **_usual(Matrix, 2),
    },
    "open": {
        "answer": Text("Model answer", 3),
        "rubric": _rows(
            "Rubric",
            "criterion",
            Shape({"text": Text("Criterion", 1), "points": Real("Points")}),
            least=2,
        ),
    },
}
ALSO = _list("Answers accepted by a regrade", "accepted answer", Text("Accepted", 1), fixed=True)


def keys_of(kind: str) -> dict[str, forms.Field | Group]:
    """The fields from the prompt to the explanation."""
    if kind == "parts":
        adds = (("choice", "Add a part"),)
        own: dict[str, Any] = {"parts": Group("Parts", "part", _part, most=MAX_PARTS, adds=adds)}
    else:
        own = KEYS.get(kind, OPTIONS) | {"also": ALSO}
    return {"prompt": Text("Prompt", 4), **own, "explanation": Text("Explanation", 3)}


def _part(kind: str) -> Shape:
    kinds = {key: TITLES[key] for key in KEYS}
    more: dict[str, forms.Field] = {
        "weight": Real("Weight", help_text="Blank for 1."),
        "name": Text("Name", help_text="For a later part's formula."),
    }
    if kind == "number":
        more["follow"] = Text("Follows from", help_text="Such as 2 * p * r / (p + r).")
    main = {"kind": kind_menu(kinds), **keys_of(kind if kind in KEYS else "choice")}
    return Shape(main, more, "Weight and follow-through")


def to_values(content: Values) -> Values:
    values = dict(content)
    values |= {key: [{"value": each} for each in content[key]] for key in LISTS if key in content}
    if "pairs" in content:
        values["pairs"] = [{"left": left, "right": right} for left, right in content["pairs"]]
    if "parts" in content:
        values["parts"] = list(map(to_values, content["parts"]))
    if content["kind"] == "true-false":
        values["truth"] = str(values.pop("answer")).lower()
    held = values.pop("categories", {}).items()
    rows = [{"item": item, "category": name} for name, items in held for item in items or [""]]
    return (
        values
        | {"unshuffled": not content.get("shuffle", True)}
        | ({"sorted": rows} if rows else {})
    )


def to_content(values: Values) -> Values:
    content = dict(values)
    content |= {key: [row["value"] for row in values[key]] for key in LISTS if key in values}
    if "pairs" in values:
        content["pairs"] = [[row.get("left", ""), row.get("right", "")] for row in values["pairs"]]
    if "parts" in values:
        content["parts"] = list(map(to_content, values["parts"]))
    if "truth" in values:
        content["answer"] = content.pop("truth") == "true"
    if content.pop("unshuffled", False):
        content["shuffle"] = False
    for row in content.pop("sorted", []):
        if "category" not in row:
            raise Refused("Give each item its category.")
        items = content.setdefault("categories", {}).setdefault(row["category"], [])
        items += [row["item"]] if "item" in row else []
    return content
