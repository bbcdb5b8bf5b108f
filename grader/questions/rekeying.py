"""Changing a variant's key to an answer given on its own form, or accepting one beside it.

What is asked never changes, so stored answers keep their meaning: the result has the same
`identity`. A section that is left blank, or answered as the key already is, stays as it was.
"""

from collections.abc import Callable, Iterator
from functools import singledispatch
from typing import Any

from grader.questions import answers
from grader.questions.base import FULL, Part, Typed, Variant
from grader.questions.contract import Raw
from grader.questions.faults import Fault, InvalidQuestion
from grader.questions.kinds.choice import Offering
from grader.questions.kinds.matching import Assigning, Matching, Sorting
from grader.questions.kinds.multi_select import MultiSelect
from grader.questions.kinds.number import Number
from grader.questions.kinds.ordering import Ordering
from grader.questions.kinds.table import Table
from grader.questions.kinds.text import Text
from grader.questions.kinds.true_false import TrueFalse
from grader.questions.layout import Layout, picked
from grader.questions.numbers import parse
from grader.questions.variant import dump, load

Data = dict[str, Any]
Change = Callable[[Part, Layout, Typed], Data]


def corrected(variant: Variant, seed: int, raw: Raw) -> Variant:
    """With this answer as the only key. Raises InvalidQuestion."""

    def change(part: Part, layout: Layout, typed: Typed) -> Data:
        if part.words(layout, typed) == part.words(layout, part.right(layout)):
            return {}
        return _key(part, layout, typed) | _without_old_keys(part)

    return _changed(variant, seed, raw, change)


def accepting(variant: Variant, seed: int, raw: Raw) -> Variant:
    """With this answer right too. Raises InvalidQuestion."""

    def change(part: Part, layout: Layout, typed: Typed) -> Data:
        if part.words(layout, typed) in part.also or part.judge(layout, typed, {}).credit == FULL:
            return {}
        if isinstance(part, Number | Table | Text):
            return {"accept": [*part.accept, _key(part, layout, typed)["answer"]]}
        return {"also": [*part.also, part.words(layout, typed)]}

    return _changed(variant, seed, raw, change)


def _without_old_keys(part: Part) -> Data:
    """Clears the other right answers, and the feedback that was written for the old key."""
    empty: Data = {"also": [], "accept": [], "if_right": "", "if_wrong": ""}
    data = {key: value for key, value in empty.items() if hasattr(part, key)}
    if isinstance(part, Number | Text):
        data["rules"] = [rule.model_dump() for rule in part.rules if rule.credit < 1]
    return data


def _section_data(data: Data, section: int) -> Data:
    found: Data = data["parts"][section - 1] if section else data
    return found


def _answered(variant: Variant, seed: int, raw: Raw) -> Iterator[tuple[Part, Layout, Typed]]:
    problems = answers.read(variant, seed, raw).problems
    for index, part in enumerate(variant.sections()):
        if not isinstance(part, Part) or part.criteria():
            continue
        layout, place = Layout(seed, index), f"Part {index}" if index else ""
        names = [field.name for field in part.section(layout).fields]
        typed = tuple(raw.get(name, "").strip() for name in names)
        if faults := [Fault(place, problems[name]) for name in names if name in problems]:
            raise InvalidQuestion(faults[0])
        if all(typed):
            yield part, layout, typed
        elif any(typed):
            raise InvalidQuestion(Fault(place, "A right answer must fill in every field."))


def _changed(variant: Variant, seed: int, raw: Raw, change: Change) -> Variant:
    data = dump(variant)
    for part, layout, typed in _answered(variant, seed, raw):
        _section_data(data, layout.section).update(change(part, layout, typed))
    return _without_right_mistakes(load(data))


def _without_right_mistakes(variant: Variant) -> Variant:
    """What earns full credit is no longer a mistake."""
    data = dump(variant)
    for section, name, raw in answers.mistaken(variant, 0):
        if answers.mark(variant, 0, raw).sections[section].credit == FULL:
            part = _section_data(data, section)
            if "mistakes" in part:
                part["mistakes"] = [each for each in part["mistakes"] if each["name"] != name]
            for option in part.get("options", []):
                if option.get("mistake") == name:
                    del option["mistake"]
    return load(data)


@singledispatch
def _key(part: Part, layout: Layout, typed: Typed) -> Data:
    """The keys that an author would write to make a complete, readable answer the right one."""
    raise InvalidQuestion(Fault("", f"The key of a {part.kind} question can't be changed here."))


@_key.register
def _true_false(part: TrueFalse, layout: Layout, typed: Typed) -> Data:
    return {"answer": part.answer == (typed == part.right(layout))}


@_key.register
def _text(part: Text, layout: Layout, typed: Typed) -> Data:
    return {"answer": typed[0]}


def _real(text: str, unit: str) -> float:
    try:
        return float(parse(text, unit))
    except OverflowError:
        raise InvalidQuestion(Fault("", "That number is too large for a key.")) from None


@_key.register
def _number(part: Number, layout: Layout, typed: Typed) -> Data:
    return {"answer": _real(typed[0], part.unit)}


@_key.register
def _table(part: Table, layout: Layout, typed: Typed) -> Data:
    cells = (_real(text, part.unit) for text in typed)
    return {"answer": [[next(cells) for _ in part.columns] for _ in part.rows]}


@_key.register
def _offering(part: Offering, layout: Layout, typed: Typed) -> Data:
    """An option that changes sides loses its feedback, which was written for the other side."""
    offers = part.offers(layout)
    right = {offers[place].text for place in picked(typed[0], len(offers)) or []}
    weighted = isinstance(part, MultiSelect) and part.scoring == "weights"
    options = []
    for offer in part.options:
        option = offer.model_dump(exclude_defaults=True)
        if moved := offer.right != (offer.text in right):
            option = {"text": offer.text, "last": offer.last, "right": not offer.right}
        elif offer.credit == 1 and not weighted:  # a second key of a single choice
            option = {"text": offer.text, "last": offer.last}
        if weighted and (moved or offer.right):
            option["credit"] = (1 if offer.text in right else -1) / len(right)
        options.append(option)
    return {"options": options}


def _assigned(part: Assigning, layout: Layout, typed: Typed) -> dict[str, str]:
    fields = zip(part.section(layout).fields, typed, strict=True)
    return {field.label: field.options[int(text)].label for field, text in fields}


@_key.register
def _matching(part: Matching, layout: Layout, typed: Typed) -> Data:
    given = _assigned(part, layout, typed)
    return {
        "pairs": [[item, given[item]] for item, _ in part.pairs],
        "distractors": sorted(part.entries() - set(given.values())),
    }


@_key.register
def _sorting(part: Sorting, layout: Layout, typed: Typed) -> Data:
    given = _assigned(part, layout, typed)
    items = [item for item, _ in part.assigned()]
    return {"categories": {name: [i for i in items if given[i] == name] for name in part.entries()}}


@_key.register
def _ordering(part: Ordering, layout: Layout, typed: Typed) -> Data:
    placed = zip(map(int, typed), layout.shuffled(part.items), strict=True)
    return {"items": [item for _, item in sorted(placed)]}
