"""Moodle's embedded answers, such as {1:NUMERICAL:=3.14:0.01}, as the parts of one question."""

import re
from html import unescape

from grader.authoring.banks import choices, typed
from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.choices import Answer
from grader.authoring.banks.entry import Content, Draft
from grader.authoring.banks.text import markdown

_OPENER = re.compile(r"\{(\d{0,4}):([A-Z_]{2,20})\b")
_BODY = re.compile(r":((?:\\.|[^\\}])++)\}", re.DOTALL)
_ANSWER = re.compile(r"\s*(?:(=)|%(-?[\d.,]+)%)?(.*)", re.DOTALL)
_FEEDBACK = re.compile(r"(?<![\\&])(?<!&amp;)#")


def parted(text: str, form: str, draft: Draft) -> tuple[str, Content]:
    """The text with numbered blanks, and the question that they make."""
    stem, end = "", 0
    parts: list[Content] = []
    while opener := _OPENER.search(text, end):
        if not (body := _BODY.match(text, opener.end())):
            raise Unfit(f"blank {len(parts) + 1} has no answers")
        choices.require_few(len(parts) + body[1].count("~"))
        try:
            parts.append(_part(opener[2], body[1], form, draft) | {"weight": int(opener[1] or 1)})
        except Unfit as error:
            raise Unfit(f"blank {len(parts) + 1}: {error}") from None
        stem, end = stem + text[end : opener.start()] + choices.blank(len(parts)), body.end()
    return stem + text[end:], choices.blanks(parts)


def _part(kind: str, body: str, form: str, draft: Draft) -> Content:
    written = [each for each in re.split(r"(?<!\\)~", body) if each.strip()]
    answers = [_answer(each, form, draft) for each in written]
    if re.fullmatch("SHORTANSWER(_C)?|SAC?|MWC?", kind):
        return typed.patterns(answers, draft, exact=kind.endswith("C"))
    if kind in ("NUMERICAL", "NM"):
        pieces = [(each, *each.text.partition(":")) for each in answers]
        return typed.number([a._replace(text=v, tolerance=t) for a, v, _, t in pieces], draft)
    options = [each._replace(text=markdown(each.text, "auto", draft)) for each in answers]
    shuffle = kind.endswith("S")
    if re.fullmatch("(MULTICHOICE_?|MC)[VH]?S?", kind):
        return choices.truth_among(options) or choices.choice(options, draft, shuffle=shuffle)
    if not re.fullmatch("(MULTIRESPONSE_?|MR)H?S?", kind):
        raise Unfit(f"its kind, {kind}, is not one of Moodle's own")
    total = sum(each.credit for each in options if each.credit > 0) or 1
    options = [
        each._replace(credit=each.credit / total) if each.credit > 0 else each for each in options
    ]
    weighted = any(each.lstrip().startswith("%") for each in written)
    scoring = "weights" if weighted else "partial"
    return choices.multi_select(options, draft, shuffle=shuffle, scoring=scoring)


def _answer(written: str, form: str, draft: Draft) -> Answer:
    right, percent, rest = _ANSWER.findall(written)[0]
    pieces = [*_FEEDBACK.split(rest, 1), ""][:2]
    text, feedback = (unescape(re.sub(r"\\([}#~/\"])", r"\1", each)).strip() for each in pieces)
    credit = choices.share(percent) if percent else float(bool(right))
    return Answer(text, credit, markdown(feedback, "auto" if form == "html" else form, draft))
