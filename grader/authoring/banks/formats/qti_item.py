"""One QTI item. Its kind comes from Canvas's metadata, or else from the shape of its responses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from xml.etree.ElementTree import Element, tostring

from grader.authoring.banks import choices, typed
from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.choices import Answer
from grader.authoring.banks.entry import Content, Draft
from grader.authoring.banks.formats.qti_rules import Rule, rules_of, score, spans, text_of, wanted
from grader.authoring.banks.text import label, markdown

_OVERALL = ("general_fb", "correct_fb", "general_incorrect_fb")
_RESPONSES = ("response_lid", "response_str", "response_num")
_UNFIT = {
    "text_only_question": "it is a description, which asks nothing",
    "file_upload_question": "it is answered by uploading a file",
    "hot_spot_question": "it is answered by pointing at an image",
}


@dataclass
class _Item:
    node: Element
    draft: Draft
    kind: str
    stem: str  # HTML
    rules: list[Rule]
    feedback: dict[str, str]

    def shown(self, node: Element) -> str:
        return markdown(_html(node), "html", self.draft)

    def plain(self, node: Element) -> str:
        return label(f"<p>{_html(node)}</p>", "html", self.draft)

    def said(self, rules: list[Rule]) -> str:
        names = (name for rule in rules for name in rule.feedback if name not in _OVERALL)
        return "\n\n".join(filter(None, dict.fromkeys(map(self.feedback.get, names))))

    def about(self, value: str) -> str:
        return self.said(
            [r for r in self.rules if r.feedback and value in map(text_of, wanted(r.test))]
        )

    def keys(self, response: Element) -> list[str]:
        tests = (each for rule in self.rules if rule.points > 0 for each in wanted(rule.test))
        return [text_of(each) for each in tests if each.get("respident") == response.get("ident")]


def metadata(node: Element) -> dict[str, str]:
    holders = [*node.findall("itemmetadata"), *node.findall("qtimetadata")]
    fields = (each for holder in holders for each in holder.iter("qtimetadatafield"))
    return {
        f.findtext("fieldlabel", "").strip(): f.findtext("fieldentry", "").strip() for f in fields
    }


def question(node: Element, find: Callable[[str], bytes | None], draft: Draft) -> Content:
    draft.find = find
    kind = metadata(node).get("question_type", "")
    shown = node.find("presentation")
    if kind in _UNFIT or shown is None:
        raise Unfit(_UNFIT.get(kind, "it has no question text"))
    responses = [each for each in shown.iter() if each.tag in _RESPONSES]
    choices.require_few(len(responses) + max((len(_labels(each)) for each in responses), default=0))
    if not responses or next(shown.iter("render_hotspot"), None) is not None:
        raise Unfit("it asks for no answer that can be picked or typed")
    feedback = {
        each.get("ident", ""): markdown(_html(each), "html", draft)
        for each in node.findall("itemfeedback")
    }
    item = _Item(node, draft, kind, _html(shown), rules_of(node), feedback)
    content = _answered(item, responses)
    general, right, wrong = (feedback.get(name, "") for name in _OVERALL)
    more = content.get("explanation", ""), *choices.on_outcome(right, wrong)
    prompt = markdown(item.stem, "html", draft)
    return choices.explained(content | {"prompt": prompt, "explanation": general}, *more)


def _html(node: Element) -> str:
    """An element's own material, without that of the responses or options within it."""
    return "".join(_pieces(node))


def _pieces(node: Element) -> Iterator[str]:
    for child in node:
        if child.tag in ("mattext", "matemtext", "mat_formattedtext"):
            text = child.text or ""
            if "html" not in child.get("texttype", child.get("type", "")).lower():
                text = escape(text, quote=False).strip("\n").replace("\n", "<br>")
            yield text + "".join(tostring(each, encoding="unicode") for each in child)
        elif child.tag == "matimage":
            source = child.get("uri") or f"data:;base64,{text_of(child)}"
            yield f'<img src="{escape(source)}" alt="{escape(child.get("label", ""))}">'
        elif child.tag == "math":
            yield tostring(child, encoding="unicode")
        elif not child.tag.startswith(("response_", "render_", "altmaterial")):
            yield from _pieces(child)


def _labels(response: Element) -> dict[str, Element]:
    found = list(response.iter("response_label"))
    labels = {each.get("ident", ""): each for each in found}
    if len(labels) < len(found):
        raise Unfit("two of its options have the same ident")
    return labels


def _answered(item: _Item, responses: list[Element]) -> Content:
    first = responses[0]
    if any(each.tag != "response_lid" for each in responses):
        if len(responses) > 1:
            raise Unfit("it has several typed answers in a form that is not Canvas's")
        return _typed(item, first)
    if item.kind == "categorization_question":
        return _sorting(item, responses)
    names = [item.plain(each) for each in responses]
    if item.kind != "matching_question" and all(
        f"[{escape(n, False)}]" in item.stem and n for n in names
    ):
        return _blanks(item, responses, names)
    if item.kind in ("fill_in_multiple_blanks_question", "multiple_dropdowns_question"):
        raise Unfit("one of its blanks is not in its text")
    if len(responses) > 1 or item.kind == "matching_question":
        return _matching(item, responses)
    if first.get("rcardinality") == "Ordered":
        labels, order = _labels(first), item.keys(first)
        if sorted(order) != sorted(labels):
            raise Unfit("its rules do not give one order of all its items")
        return {
            "kind": "ordering",
            "items": [item.shown(labels[each]) for each in order],
            "scoring": "all",
        }
    item.stem += _html(first)
    return _picked(item, first)


def _picked(item: _Item, response: Element) -> Content:
    labels, single = _labels(response), response.get("rcardinality") != "Multiple"
    shuffle = any(each.get("shuffle") == "Yes" for each in response.iter("render_choice"))
    points = {name: score(item.rules, {name}, single=single) for name in labels}
    scoring, best = "weights", max(points.values(), default=0)
    if not single and any(rule.sets and rule.points > 0 for rule in item.rules):
        keys = set(item.keys(response))
        if score(item.rules, keys, single=False) < max(rule.points for rule in item.rules) or (
            sum(rule.points > 0 for rule in item.rules) > 1 or keys - labels.keys()
        ):
            raise Unfit("its rules do not give one right set of options")
        points, best = {name: float(name in keys) for name in labels}, 1
        whole = metadata(item.node).get("scoring_algorithm") == "AllOrNothing" or not item.kind
        scoring = "all" if whole else "partial"
    elif not single:
        best = sum(each for each in points.values() if each > 0)
    if best <= 0:
        raise Unfit("no option is marked right")
    answers = [Answer(item.shown(n), points[k] / best, item.about(k)) for k, n in labels.items()]
    if not single:
        return choices.multi_select(answers, item.draft, shuffle=shuffle, scoring=scoring)
    return choices.truth_among(answers) or choices.choice(answers, item.draft, shuffle=shuffle)


def _typed(item: _Item, response: Element) -> Content:
    if (calculated := next(item.node.iter("calculated"), None)) is not None:
        return _calculated(item, calculated)
    scoring = [rule for rule in item.rules if rule.points > 0]
    if item.kind == "essay_question" or not (scoring or item.kind):
        return choices.essay()
    best = max((rule.points for rule in scoring), default=1)
    numeric = response.tag == "response_num" or any(
        each.get("fibtype", "String") != "String" for each in response.iter("render_fib")
    )
    if numeric or item.kind == "numerical_question":
        answers = [
            Answer(value, rule.points / best, item.said([rule]), tolerance)
            for rule in scoring
            for value, tolerance in spans(rule.test)
        ]
        return typed.number(answers, item.draft)
    tests = [(rule, each) for rule in scoring for each in wanted(rule.test)]
    answers = [Answer(text_of(t), r.points / best, item.about(text_of(t))) for r, t in tests]
    return typed.text(answers, item.draft, exact=any(t.get("case") == "Yes" for _, t in tests))


def _calculated(item: _Item, calculated: Element) -> Content:
    if (values := next(calculated.iter("var_set"), None)) is None:
        raise Unfit("it is a formula question with no worked values")
    choices.require_few(len(values))
    for each in values.findall("var"):
        typed.value(text_of(each))
        item.stem = item.stem.replace(f"[{each.get('name')}]", text_of(each))
    key, margin = values.findtext("answer", ""), calculated.findtext("answer_tolerance") or "0"
    if margin.strip().endswith("%"):
        margin = repr(float(typed.value(margin) * typed.value(key)))
    item.draft.notes.append("it is a formula question, and only its first set of values is asked")
    return typed.number([Answer(key, 1, "", margin)], item.draft)


def _blanks(item: _Item, responses: list[Element], names: list[str]) -> Content:
    parts = []
    if not item.kind:
        item.draft.notes.append(
            "the file does not say that its blanks are typed, so they are lists"
        )
    for number, (response, name) in enumerate(zip(responses, names, strict=True), 1):
        item.stem = item.stem.replace(f"[{escape(name, False)}]", choices.blank(number))
        labels, keys = _labels(response).items(), item.keys(response)
        if item.kind == "fill_in_multiple_blanks_question":  # Canvas lists only right answers
            answers = [Answer(item.plain(n), 1, item.about(k)) for k, n in labels]
            parts.append(typed.text(answers, item.draft))
        else:
            answers = [Answer(item.shown(n), float(k in keys), item.about(k)) for k, n in labels]
            parts.append(choices.choice(answers, item.draft))
    return choices.blanks(parts)


def _matching(item: _Item, responses: list[Element]) -> Content:
    pairs = []
    for response in responses:
        entries = {name: item.plain(node) for name, node in _labels(response).items()}
        keys = {entries.get(key, "") for key in item.keys(response)}
        if (left := item.shown(response)) and len(keys) != 1:
            raise Unfit(f'"{left[:60]}" does not have exactly one right match')
        pairs += [(left, key) for key in keys] + [("", entry) for entry in entries.values()]
    return choices.explained(choices.matching(pairs, item.draft), item.said(item.rules))


def _sorting(item: _Item, responses: list[Element]) -> Content:
    items = {k: item.shown(node) for each in responses for k, node in _labels(each).items()}
    keys = {item.plain(each): item.keys(each) for each in responses}
    placed = {key for each in keys.values() for key in each}
    if len(keys) < len(responses) or not placed or placed - items.keys() or "No category" in keys:
        raise Unfit("its rules do not give each item one category")
    if spare := [key for key in items if key not in placed]:
        keys["No category"] = spare
    return {"kind": "sorting", "categories": {n: [items[k] for k in ks] for n, ks in keys.items()}}
