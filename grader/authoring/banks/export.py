"""Variants as Moodle XML."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.authoring.banks import offers
from grader.authoring.banks.bank import Skipped, Unfit
from grader.authoring.banks.choices import Answer
from grader.authoring.banks.export_cloze import cloze
from grader.authoring.banks.formats.categories import to_moodle
from grader.authoring.banks.text.plain import printable
from grader.questions import Variant
from grader.questions.base import Part
from grader.questions.kinds.choice import Choice
from grader.questions.kinds.matching import Assigning
from grader.questions.kinds.multi_select import MultiSelect
from grader.questions.kinds.number import Number
from grader.questions.kinds.open import Open
from grader.questions.kinds.ordering import Ordering
from grader.questions.kinds.text import Text
from grader.questions.kinds.true_false import TrueFalse
from grader.questions.markup import render

# By default Moodle refuses a whole file for one percentage that is not among these.
_GRADES = (0, 5, 30, 40, 60, 70, 75, 80, 90, 200 / 3, 500 / 6, *(100 / n for n in range(1, 11)))
_MATHS = re.compile(r'<(span|div) class="math( display)?">(.*?)</\1>', re.DOTALL)
_IMAGE = re.compile(r'<img src="data:image/([a-z]+)(?:\+xml)?;base64,([^"]*)"')


class Outgoing(NamedTuple):
    name: str
    category: tuple[str, ...]
    variants: Sequence[Variant]  # several get a category of their own, for Moodle to draw from


class Export(NamedTuple):
    content: bytes
    skipped: tuple[Skipped, ...]
    warnings: tuple[str, ...]  # what Moodle will mark or show differently


def moodle_xml(questions: Iterable[Outgoing]) -> Export:
    quiz, skipped, warnings, current = Element("quiz"), [], [], None
    for name, category, variants in questions:
        several = len(variants) > 1
        path, notes = (*category, name) if several else category, list[str]()
        skipped += [Skipped(name, "it has no variant")] * (not variants)
        for number, variant in enumerate(variants, 1):
            try:
                node = _question(f"{name} ({number})" if several else name, variant, notes)
            except Unfit as error:
                skipped.append(Skipped(name, str(error)))
                continue
            if path != current:
                _text(SubElement(quiz, "question", type="category"), "category", to_moodle(path))
                current = path
            quiz.append(node)
        warnings += [f"{name}: {note}" for note in dict.fromkeys(notes)]
    indent(quiz)
    content = tostring(quiz, encoding="UTF-8", xml_declaration=True)
    return Export(content, tuple(dict.fromkeys(skipped)), tuple(warnings))


def _question(name: str, variant: Variant, notes: list[str]) -> Element:
    node = Element("question")
    _text(node, "name", name[:255])
    if (kind := _answered(node, variant, notes)) == "cloze":
        files: dict[str, str] = {}
        _with_files(node, "questiontext", cloze(variant, lambda t: _html(t, files), notes), files)
    else:
        _rich(
            node,
            "questiontext",
            offers.instructed(variant.prompt, variant)
            if isinstance(variant, Number)
            else variant.prompt,
        )
    _rich(node, "generalfeedback", "\n\n".join(each.explanation for each in variant.sections()))
    node.set("type", kind)
    for part in variant.sections():
        notes += offers.lost(part) if isinstance(part, Part) else ()
    return node


def _answered(node: Element, variant: Variant, notes: list[str]) -> str:
    """Adds the answers, and gives Moodle's name for the kind."""
    match variant:
        case TrueFalse():
            return _true_false(node, variant, notes)
        case Choice() | MultiSelect():
            single, answers = isinstance(variant, Choice), offers.picked(variant, notes)
            return _multichoice(node, answers, notes, single=single, shuffle=not variant.pinned())
        case Text():
            _set(node, usecase=str(int(variant.exact)))
            for each in offers.worded(variant):
                _answer(node, each, notes)
            return "shortanswer"
        case Number():
            return _numerical(node, variant, notes)
        case Assigning():
            return _matching(node, variant, notes)
        case Ordering():
            grading = (
                "ALL_OR_NOTHING" if variant.scoring == "all" else "RELATIVE_ALL_PREVIOUS_AND_NEXT"
            )
            _set(
                node,
                layouttype="VERTICAL",
                selecttype="ALL",
                selectcount=str(len(variant.items)),
                gradingtype=grading,
                showgrading="SHOW",
            )
            node.extend(
                [
                    _rich(Element("held"), "answer", t, fraction=str(n))
                    for n, t in enumerate(variant.items, 1)
                ]
            )
            notes.append(
                "ordering needs Moodle 4.4 or later, which reckons partial credit its own way"
            )
            return "ordering"
        case Open():
            rubric = "\n\n".join(f"{point.text} ({point.points:g})" for point in variant.rubric)
            _rich(node, "graderinfo", f"{variant.answer}\n\n{rubric}")
            _set(node, responseformat="editor", responserequired="1", attachments="0")
            return "essay"
    return "cloze"


def _true_false(node: Element, part: TrueFalse, notes: list[str]) -> str:
    if part.also:  # Moodle's own kind has one right answer
        return _multichoice(node, offers.truths(part), notes, single=True, shuffle=False)
    for each in offers.truths(part):
        _answer(node, each._replace(text=each.text.lower()), notes)
    return "truefalse"


def _grade(answer: Answer, notes: list[str]) -> float:
    grade = min(_GRADES, key=lambda each: abs(each - abs(answer.credit) * 100))
    grade *= -1 if answer.credit < 0 else 1
    if abs(grade - answer.credit * 100) > 0.5:
        notes.append(f"a credit of {answer.credit:.0%} became {grade:.0f}%, which Moodle allows")
    return grade


def _multichoice(
    node: Element, answers: list[Answer], notes: list[str], *, single: bool, shuffle: bool
) -> str:
    grades = [_grade(answer, notes) for answer in answers]
    if not single and abs(sum(grade for grade in grades if grade > 0) - 100) > 0.01:
        raise Unfit("its weights are not among the percentages that Moodle allows")
    _set(node, single=str(single).lower(), shuffleanswers=str(shuffle).lower())
    for answer, grade in zip(answers, grades, strict=True):
        _rich(
            _rich(node, "answer", answer.text, fraction=f"{grade:.7g}"), "feedback", answer.feedback
        )
    return "multichoice"


def _numerical(node: Element, part: Number, notes: list[str]) -> str:
    for each in offers.numeric(part, notes):
        _set(_answer(node, each, notes), tolerance=each.tolerance)
    if part.unit:
        _set(SubElement(SubElement(node, "units"), "unit"), multiplier="1", unit_name=part.unit)
        _set(node, unitgradingtype="0", unitpenalty="0", showunits="0", unitsleft="0")
    return "numerical"


def _matching(node: Element, part: Assigning, notes: list[str]) -> str:
    notes += ["Moodle gives credit for each entry"] * (part.scoring == "all")
    spare = part.entries() - {entry for _, entry in part.assigned()}
    _set(node, shuffleanswers="true")
    for item, entry in (*part.assigned(), *(("", each) for each in sorted(spare))):
        _text(_rich(node, "subquestion", item), "answer", entry)
    return "matching"


def _answer(node: Element, answer: Answer, notes: list[str]) -> Element:
    child = _text(node, "answer", answer.text, fraction=f"{_grade(answer, notes):.7g}")
    _rich(child, "feedback", answer.feedback)
    return child


def _set(node: Element, **values: str) -> None:
    for tag, value in values.items():
        SubElement(node, tag).text = printable(value)


def _text(node: Element, tag: str, text: str, **attributes: str) -> Element:
    child = SubElement(node, tag, attributes)
    _set(child, text=text)
    return child


def _rich(node: Element, tag: str, markdown: str, **attributes: str) -> Element:
    files: dict[str, str] = {}
    return _with_files(node, tag, _html(markdown, files), files, **attributes)


def _with_files(node: Element, tag: str, html: str, files: dict[str, str], **more: str) -> Element:
    child = _text(node, tag, html, format="html", **more)
    for name, encoded in files.items():
        SubElement(child, "file", name=name, path="/", encoding="base64").text = encoded
    return child


def _html(markdown: str, files: dict[str, str]) -> str:
    def attached(image: re.Match[str]) -> str:
        name = f"{hashlib.sha256(image[2].encode()).hexdigest()[:16]}.{image[1]}"
        files[name] = image[2]
        return f'<img src="@@PLUGINFILE@@/{name}"'

    html = _MATHS.sub(lambda m: rf"\[{m[3]}\]" if m[2] else rf"\({m[3]}\)", render(markdown))
    return _IMAGE.sub(attached, html).strip()
