"""How a QTI item is scored. It states no key, only rules that test a response and give points."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from grader.authoring.banks import choices, typed
from grader.authoring.banks.bank import Unfit

_TESTS = {"conditionvar", "and", "or", "not", "other", "unanswered", "varequal"}
_TESTS |= {"vargt", "vargte", "varlt", "varlte"}


class Rule(NamedTuple):
    test: Element
    points: float
    sets: bool  # the score, rather than adding to it
    stops: bool
    feedback: tuple[str, ...]


def rules_of(item: Element) -> list[Rule]:
    nodes = list(item.iter("respcondition"))
    choices.require_few(len(nodes))
    names = [each.get("varname", "SCORE") for each in item.iter("setvar")]
    score = next((name for name in ("SCORE", "que_score", *names) if name in names), "")
    return [_rule(node, score) for node in nodes]


def _rule(node: Element, score: str) -> Rule:
    test = node.find("conditionvar")
    test = Element("other") if test is None else test
    points, action = 0.0, ""
    for change in node.findall("setvar"):
        if change.get("varname", "SCORE") == score:
            text, action = (change.text or "0").strip(), change.get("action", "Set")
            points = 100.0 if text == "SCORE.max" else float(typed.value(text))
    tags = [each.tag for each in test.iter()]
    choices.require_few(len(tags))
    if action not in ("", "Set", "Add", "Subtract") or (points and set(tags) - _TESTS):
        raise Unfit("it is scored by a rule that has no counterpart here")
    # The standard stops at the first rule that holds, but Canvas counts on its sums going on.
    stops = node.get("continue", "No" if action == "Set" else "Yes") == "No"
    shown = tuple(each.get("linkrefid", "") for each in node.findall("displayfeedback"))
    return Rule(test, -points if action == "Subtract" else points, action == "Set", stops, shown)


def wanted(test: Element) -> Iterator[Element]:
    """The comparisons for equality that are not negated."""
    for child in test:
        if child.tag == "varequal":
            yield child
        elif child.tag != "not":
            yield from wanted(child)


def text_of(node: Element) -> str:
    return (node.text or "").strip()


def score(rules: list[Rule], picked: set[str], *, single: bool) -> float:
    """What the rules give a student who picks these options."""
    total = 0.0
    for rule in rules:
        if (rule.points or rule.sets or rule.stops) and _holds(rule.test, picked, single):
            total = rule.points + (0 if rule.sets else total)
            if rule.stops:
                break
    return total


def _holds(test: Element, picked: set[str], single: bool) -> bool:
    if test.tag == "varequal":
        return text_of(test) in picked
    results = (_holds(child, picked, single) for child in test)
    if test.tag == "not":
        return not all(results)
    # Canvas lists alternatives side by side, where the standard would want them all.
    if test.tag == "or" or (
        single and all(child.tag == "varequal" for child in test) and len(test)
    ):
        return any(results)
    return test.tag in ("conditionvar", "and", "other") and all(results)


def spans(test: Element) -> list[tuple[str, str]]:
    """Each number that a test accepts, with its tolerance."""
    lows = [text_of(each) for each in test.iter() if each.tag in ("vargt", "vargte")]
    highs = [text_of(each) for each in test.iter() if each.tag in ("varlt", "varlte")]
    either = any(child.tag in ("vargt", "vargte") for each in test.iter("or") for child in each)
    if len(lows) != len(highs) or either or next(test.iter("not"), None) is not None:
        raise Unfit("its right answers are not a number or a closed range")
    exact = [(text_of(each), "0") for each in wanted(test)]
    return [*map(typed.between, lows, highs, strict=True), *exact]
