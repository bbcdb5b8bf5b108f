"""Parts and tables as Moodle's embedded answers."""

from collections.abc import Callable
from html import escape
from math import lcm

from grader.authoring.banks import offers
from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.choices import Answer
from grader.questions.base import Part, Variant, exact
from grader.questions.kinds.choice import Choice
from grader.questions.kinds.matching import Assigning
from grader.questions.kinds.multi_select import MultiSelect
from grader.questions.kinds.number import Number
from grader.questions.kinds.table import Table
from grader.questions.kinds.text import Text
from grader.questions.kinds.true_false import TrueFalse
from grader.questions.quoting import literal
from grader.questions.tolerance import Tolerance

Html = Callable[[str], str]
Field = tuple[str, str, list[Answer]]  # a label in Markdown, Moodle's kind, and the answers

_RESERVED = str.maketrans({sign: f"&#{ord(sign)};" for sign in "{}~#\\=%"})


def cloze(variant: Variant, html: Html, notes: list[str]) -> str:
    parts = [each for each in variant.sections() if isinstance(each, Part)]
    fields = [_fields(part, notes) for part in parts]
    shares = [exact(part.weight) / len(own) for part, own in zip(parts, fields, strict=True)]
    scale = lcm(*(share.denominator for share in shares))
    if max(shares) * scale > 1000:
        raise Unfit("the weights of its parts can't be written as small whole numbers")

    def text(markdown: str) -> str:
        return html(markdown).replace("{", "&#123;")

    pieces = [] if isinstance(variant, Part) else [text(variant.prompt)]
    for part, own, share in zip(parts, fields, shares, strict=True):
        prompt = (
            offers.instructed(part.prompt, part) if isinstance(part, Tolerance) else part.prompt
        )
        pieces.append(text(prompt))
        for label, kind, answers in own:
            body = "~".join(_written(answer, kind, html) for answer in answers)
            pieces.append(f"{text(label)}<p>{{{share * scale}:{kind}:{body}}}</p>")
    return "".join(pieces)


def _written(answer: Answer, kind: str, html: Html) -> str:
    """Moodle decodes character references once, so they can stand for its reserved signs."""
    text = html(answer.text) if kind.startswith("MULTI") else answer.text
    text, feedback = (
        escape(each, False).translate(_RESERVED) for each in (text, html(answer.feedback))
    )
    tolerance = f":{answer.tolerance}" if kind == "NUMERICAL" else ""
    return f"%{round(answer.credit * 100, 5):.7g}%{text}{tolerance}{feedback and '#'}{feedback}"


def _fields(part: Part, notes: list[str]) -> list[Field]:
    match part:
        case TrueFalse():
            return [("", "MULTICHOICE_V", offers.truths(part))]
        case Choice() | MultiSelect():
            kind = "MULTICHOICE_V" if isinstance(part, Choice) else "MULTIRESPONSE_H"
            return [("", kind + "S" * (not part.pinned()), offers.picked(part, notes))]
        case Text():
            return [("", "SHORTANSWER" + "_C" * part.exact, offers.worded(part))]
        case Number():
            return [("", "NUMERICAL", offers.numeric(part, notes))]
        case Assigning():
            notes += ["Moodle gives credit for each entry"] * (part.scoring == "all")
            entries = sorted(map(literal, part.entries()))
            return [
                (i, "MULTICHOICE_V", _among(entries, literal(e)))
                for i, e in sorted(part.assigned())
            ]
        case Table():
            if part.accept or part.mistakes or part.scoring == "all":
                notes.append("Moodle marks each cell alone, against the first key")
            return [
                (f"{row}, {column}", "NUMERICAL", [offers.near(part, key, 1)])
                for row, keys in zip(part.rows, part.answer, strict=True)
                for column, key in zip(part.columns, keys, strict=True)
            ]
    raise Unfit(f'Moodle has no "{part.kind}" part within a question')


def _among(texts: list[str], key: str) -> list[Answer]:
    return [Answer(text, float(text == key)) for text in texts]
