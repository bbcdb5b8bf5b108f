"""Slips in a question's text that a student would see: broken maths, and Python showing through."""

import re
from collections.abc import Iterator

from grader.authoring.images import strings
from grader.questions import Fault, Variant, dump
from grader.questions.markup import images_in, maths_in, prose_in

_DATA = re.compile(r";base64,[A-Za-z0-9+/=]+")
_CODE = re.compile(r"```.*?```|`[^`]*`", re.DOTALL)
_EATEN = re.compile(r"[\x01-\x08\x0b-\x1f]|\t(?=imes|heta|ext|frac|ilde|anh|au\b|op\b|o\b)")
_TEX = re.compile(
    r"\\(?:frac|sqrt|sum|hat|bar|times|cdot|text|theta|sigma|mu|alpha|approx)(?![a-z])"
)
_PYTHON = re.compile(r"\bnp\.(?:(?:float|u?int|str_|bool_?)\d*\(|True_|False_)|<\w+ object\b")
_UNFORMATTED = re.compile(
    r"\b(?:nan|Fraction\(|array\()(?<!\\nan)(?![a-z])|(?<![\\\w])inf\b|\d\.\d{13,}"
)
_PLACEHOLDER = re.compile(r"\{[a-z_]\w*(?:[:(\[][^{}]*)?\}")
_NOT_SHOWN = re.compile(r"(?:^|\.)(?:follow|kind)$")


def slips(variant: Variant, *, generated: bool) -> Iterator[Fault]:
    for key, text in strings(dump(variant)):
        if not _NOT_SHOWN.search(key):
            yield from (Fault(key, message) for message in text_slips(text, generated=generated))


def text_slips(text: str, *, generated: bool = False) -> Iterator[str]:
    text = _DATA.sub(";base64,AA", text)
    if found := _EATEN.search(text):
        yield f"{found[0]!r} is TeX that lost its backslash; use a raw or single-quoted string"
    if any(not image.alt.strip() for image in images_in(text)):
        yield "an image needs alternative text"
    outside_code = _CODE.sub("", text)
    if "\\" in outside_code:
        yield from _maths_slips(text, outside_code)
    if generated:
        if found := _PYTHON.search(text) or _UNFORMATTED.search(outside_code):
            yield f'the text shows "{found[0]}"; write numbers with tidy(), or discard the draw'
        if _PLACEHOLDER.search(outside_code) and (found := _PLACEHOLDER.search(prose_in(text))):
            yield f"the text shows {found[0]}; is its string missing an f?"


def _maths_slips(text: str, outside_code: str) -> Iterator[str]:
    escapes = re.findall(r"\\.", outside_code)
    for opener, closer in ((r"\(", r"\)"), (r"\[", r"\]")):
        if escapes.count(opener) != escapes.count(closer):
            yield f"each {opener} needs its {closer}"
    if found := _TEX.search(prose_in(text)):
        yield rf"{found[0]} is outside maths; put it between \( and \)"
    for maths in maths_in(text):
        bare = re.sub(r"\\.", "", maths)
        if bare.count("{") != bare.count("}"):
            yield f"the braces don't pair up in {maths[:60]}"
        if "%" in bare:
            yield rf"% hides the rest of a formula; write \% in {maths[:60]}"
