"""Moodle XML."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from grader.authoring.banks import choices, documents, typed
from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.choices import Answer
from grader.authoring.banks.entry import Content, Draft, Entry, Source
from grader.authoring.banks.formats import categories, cloze
from grader.authoring.banks.text import label, markdown
from grader.authoring.banks.text.pictures import decoded, picture

_FORMS = {"html": "html", "markdown": "markdown", "plain_text": "plain"}
_STOCK = (
    "Your answer is correct.",
    "Your answer is partially correct.",
    "Your answer is incorrect.",
)
_GAP = re.compile(r"\[\[(\d{1,4})\]\]")


def recognises(source: Source) -> bool:
    return documents.root_of(source.text) == "quiz"


def entries(source: Source) -> Iterator[Entry]:
    documents.require_few([source.text], "question")
    category: tuple[str, ...] = ()
    for line, node, _ in documents.records(source.text, frozenset(["question"])):
        if node.get("type") == "category":
            category = categories.from_moodle(_raw(node.find("category")))
            continue
        title, build = _raw(node.find("name")), partial(_question, node)
        ident, points = _raw(node.find("idnumber")), _raw(node.find("defaultgrade"))
        yield Entry(f"line {line}", build, title, category, ident, points)


def _question(node: Element, draft: Draft) -> Content:
    kind = node.get("type", "")
    if kind == "description":
        raise Unfit("it is a description, which asks nothing")
    if kind not in _KINDS:
        raise Unfit(f'its kind, "{kind[:40]}", has no counterpart here')
    choices.require_few(len(node))
    _use_files(node.find("questiontext"), draft)
    content = _KINDS[kind](node, draft)
    if "prompt" not in content:
        content["prompt"] = _shown(node.find("questiontext"), draft)
    if old_image := _raw(node.find("image")):
        draft.find = lambda _: decoded(_raw(node.find("image_base64"))) or None
        content["prompt"] += "\n\n" + picture({"src": old_image}, draft)
    if any(_raw(hint) for hint in node.findall("hint")):
        draft.notes.append("its hints are left out")
    right, partly, wrong = (
        "" if (text := _shown(node.find(f"{outcome}feedback"), draft)) in _STOCK else text
        for outcome in ("correct", "partiallycorrect", "incorrect")
    )
    more = [*choices.on_outcome(right, wrong), choices.when("If it was partly right", partly)]
    general = _shown(node.find("generalfeedback"), draft)
    return choices.explained(
        content | {"explanation": general}, content.get("explanation", ""), *more
    )


def _raw(node: Element | None) -> str:
    if node is None:
        return ""
    text = node.find("text")
    return (node.text or "" if text is None else "".join(text.itertext())).strip()


def _use_files(node: Element | None, draft: Draft) -> None:
    files = [] if node is None else node.findall("file")
    named = {f"{each.get('path', '/')}{each.get('name')}": each.text or "" for each in files}

    def find(address: str) -> bytes | None:
        name = unquote(address.partition("?")[0]).removeprefix("@@PLUGINFILE@@")
        return decoded(named[name]) if name in named else None

    draft.find = find


def _form(node: Element | None) -> str:
    return "auto" if node is None else _FORMS.get(node.get("format", ""), "auto")


def _shown(node: Element | None, draft: Draft) -> str:
    if not (text := _raw(node)):
        return ""
    _use_files(node, draft)
    return markdown(text, _form(node), draft)


def _flag(node: Element, tag: str, default: bool) -> bool:
    text = _raw(node.find(tag)).lower()
    return text in ("1", "true") if text else default


def _answers(node: Element, draft: Draft, *, shown: bool = False) -> list[Answer]:
    return [
        Answer(
            _shown(each, draft) if shown else _raw(each),
            choices.share(each.get("fraction", "0")),
            _shown(each.find("feedback"), draft),
            _raw(each.find("tolerance")),
        )
        for each in node.findall("answer")
    ]


def _multichoice(node: Element, draft: Draft) -> Content:
    build = choices.choice if _flag(node, "single", True) else choices.multi_select
    shuffle = _flag(node, "shuffleanswers", True)
    return build(_answers(node, draft, shown=True), draft, shuffle=shuffle)


def _true_false(node: Element, draft: Draft) -> Content:
    answers = _answers(node, draft)
    keys = [each for each in answers if each.credit >= choices.FULL]
    if len(keys) != 1 or keys[0].text.lower() not in ("true", "false"):
        raise Unfit('it does not mark exactly one of "true" and "false" as right')
    wrong = "".join(each.feedback for each in answers if each is not keys[0])
    return choices.true_false(keys[0].text.lower() == "true", keys[0].feedback, wrong)


def _short_answer(node: Element, draft: Draft) -> Content:
    return typed.patterns(_answers(node, draft), draft, exact=_flag(node, "usecase", False))


def _numerical(node: Element, draft: Draft) -> Content:
    units = node.findall("units/unit")
    base = [each for each in units if typed.value(_raw(each.find("multiplier")) or "1") == 1]
    unit = _raw(base[0].find("unit_name")) if base else ""
    if len(units) > 1 or (units and not base):
        draft.notes.append("answers in its other units are not accepted")
    return typed.number(_answers(node, draft), draft, unit)


def _matching(node: Element, draft: Draft) -> Content:
    pairs = [
        (_shown(each, draft), label(_raw(each.find("answer")), "auto", draft))
        for each in node.findall("subquestion")
    ]
    return choices.matching(pairs, draft)


def _essay(node: Element, draft: Draft) -> Content:
    if _raw(node.find("responseformat")) == "noinline":
        raise Unfit("it is answered by uploading a file")
    if _raw(node.find("responsetemplate")) or _raw(node.find("attachments")) not in ("", "0"):
        draft.notes.append("its answer is typed into an empty box, with no attachments")
    if _raw(node.find("graderinfo")):
        draft.notes.append("its notes for markers became the model answer, shown with the key")
    return choices.essay(_shown(node.find("graderinfo"), draft))


def _cloze(node: Element, draft: Draft) -> Content:
    form = _form(text := node.find("questiontext"))
    stem, content = cloze.parted(_raw(text), form, draft)
    return content | {"prompt": markdown(stem, form, draft)}


def _gaps(node: Element, draft: Draft) -> Content:
    offered = [*node.findall("selectoption"), *node.findall("dragbox")]
    words = [(markdown(_raw(each), "auto", draft), _raw(each.find("group"))) for each in offered]
    shuffle = _flag(node, "shuffleanswers", False)
    parts: list[Content] = []

    def part(gap: re.Match[str]) -> str:
        choices.require_few(len(parts))
        if not 1 <= int(gap[1]) <= len(words):
            raise Unfit(f"its gap {gap[0]} has no such choice")
        key, group = words[int(gap[1]) - 1]
        options = [Answer(text, float(text == key)) for text, own in words if own == group]
        parts.append(choices.choice(list(dict.fromkeys(options)), draft, shuffle=shuffle))
        return choices.blank(len(parts))

    stem = _GAP.sub(part, _raw(text := node.find("questiontext")))
    return choices.blanks(parts) | {"prompt": markdown(stem, _form(text), draft)}


def _ordering(node: Element, draft: Draft) -> Content:
    whole = _raw(node.find("gradingtype")) == "ALL_OR_NOTHING"
    items = [_shown(each, draft) for each in node.findall("answer")]
    return {"kind": "ordering", "items": items, "scoring": "all" if whole else "partial"}


_KINDS: dict[str, Callable[[Element, Draft], Content]] = {
    "cloze": _cloze,
    "ddwtos": _gaps,
    "essay": _essay,
    "gapselect": _gaps,
    "match": _matching,
    "matching": _matching,
    "multianswer": _cloze,
    "multichoice": _multichoice,
    "numerical": _numerical,
    "ordering": _ordering,
    "shortanswer": _short_answer,
    "truefalse": _true_false,
}
