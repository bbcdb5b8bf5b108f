"""Presentation MathML as TeX."""

import re
from xml.etree.ElementTree import Element

from grader.authoring.banks.bank import Unfit

_SHAPES = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msub": "{{{0}}}_{{{1}}}",
    "msup": "{{{0}}}^{{{1}}}",
    "msubsup": "{{{0}}}_{{{1}}}^{{{2}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munderover": r"\mathop{{{0}}}\limits_{{{1}}}^{{{2}}}",
}
_ACCENTS = {"¯": "overline", "‾": "overline", "^": "hat", "ˆ": "hat", "~": "tilde", "→": "vec"}
_SIGNS = str.maketrans(
    {sign: "\\" + sign for sign in "{}$&#_%"}
    | {"\\": r"\backslash ", "^": r"\wedge ", "~": r"\sim ", "×": r"\times ", "−": "-"}
    | dict.fromkeys("\u2061\u2062\u2063\u2064", "")
)


def tex(element: Element) -> str:
    tag, text = element.tag, " ".join((element.text or "").split())
    if tag == "semantics":
        given = element.findtext("annotation[@encoding='application/x-tex']")
        return " ".join(given.split()) if given else "".join(map(tex, element[:1]))
    if tag in ("mtext", "ms"):
        return as_text(text)
    if tag in ("mi", "mn", "mo"):
        return rf"\mathrm{{{text}}}" if len(text) > 1 and text.isalpha() else text.translate(_SIGNS)
    if tag == "mmultiscripts":
        raise Unfit("its MathML has scripts before a symbol, which can't be converted")
    parts = [tex(child) for child in element if child.tag != "annotation"]
    return _shaped(element, parts) if tag in _SHAPES else _grouped(element, parts)


def as_text(words: str) -> str:
    named = {"\\": r"\textbackslash ", "^": r"\textasciicircum ", "~": r"\textasciitilde "}
    return r"\text{" + re.sub(r"[{}$&#_%\\^~]", lambda m: named.get(m[0], "\\" + m[0]), words) + "}"


def _shaped(element: Element, parts: list[str]) -> str:
    if len(parts) != (3 if "{2}" in _SHAPES[element.tag] else 2):
        raise Unfit(f"its MathML has a broken <{element.tag}>")
    if element.tag == "mover" and (accent := _ACCENTS.get((element[1].text or "").strip())):
        return rf"\{accent}{{{parts[0]}}}"
    if element.get("linethickness") in ("0", "0pt", "0px"):
        return rf"{{{parts[0]} \atop {parts[1]}}}"
    return _SHAPES[element.tag].format(*parts)


def _grouped(element: Element, parts: list[str]) -> str:
    match element.tag:
        case "msqrt":
            return rf"\sqrt{{{' '.join(parts)}}}"
        case "mfenced":
            fences = element.get("open", "("), element.get("close", ")")
            return ", ".join(parts).join(fence.translate(_SIGNS) for fence in fences)
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr":
            return " & ".join(parts)
        case "mphantom" | "mspace":
            return r"\;"
    return " ".join(parts)
