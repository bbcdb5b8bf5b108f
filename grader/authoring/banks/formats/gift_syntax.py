"""Where GIFT's questions and answers begin and end.

Files typed by hand seldom escape the signs that GIFT reserves, so layout decides what is a marker.
In answers on lines of their own, an = or ~ further along the line is text. On one line, the
markers are those after a space. A reading that is only likely leaves a warning, and where the key
itself is in doubt the question is skipped.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.choices import require_few
from grader.authoring.banks.entry import Draft
from grader.authoring.banks.text.plain import MATHS

CATEGORY = re.compile(r"\s*\$CATEGORY\s*:(.*)", re.IGNORECASE)
TRUTH = re.compile(r"\s*(T|TRUE|F|FALSE)\s*(?:#|$)", re.IGNORECASE)

_ESCAPE = re.compile(r"\\[\\:#={}~]|&#(?=\w+;)")
_TEX_N = r"n(?:abla|e|eq|eg|ewline|geq|i|leq|mid|olimits|onumber|ot|otin|u)(?![a-zA-Z])"
_UNESCAPE = re.compile(r"\\([\\:#={}~n])")
_UNESCAPE_MATHS = re.compile(rf"\\(?!{_TEX_N})([\\:#={{}}~n])")
_UNESCAPE_TEX = re.compile(r"\\\\|\\([:#=~])")
_BRACE = re.compile("[{}]")
_SIGN = re.compile(r"[=~()\[\]{}\n]")
_ID = re.compile(r"\[id:([^\]\[]+)\]")
_AMBIGUOUS = r"it is unclear which = and ~ begin answers; write \= and \~, or one answer a line"


@dataclass
class Block:
    line: int
    lines: list[str] = field(default_factory=list)
    ident: str = ""
    depth: int = 0  # of braces, at its end
    braced: bool = False


def masked(text: str) -> str:
    """The same length of text, with what is escaped blotted out."""
    return _ESCAPE.sub("__", text) if "\\" in text or "&#" in text else text


def unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    pieces, end = [], 0
    for found in MATHS.finditer(text):
        if text[found.start() - 1 : found.start()] != "\\":  # or all of it is escaped for GIFT
            raw = "{" in masked(found[0])  # bare braces show TeX that was pasted as it is
            pieces.append(_UNESCAPE.sub(_meant, text[end : found.start()]))
            pieces.append((_UNESCAPE_TEX if raw else _UNESCAPE_MATHS).sub(_meant, found[0]))
            end = found.end()
    return "".join(pieces) + _UNESCAPE.sub(_meant, text[end:])


def _meant(found: re.Match[str]) -> str:
    return "\n" if found[1] == "n" else found[1] or found[0]


def split(text: str, separator: str) -> tuple[str, str | None]:
    """At the first separator that is not escaped."""
    at = masked(text).find(separator)
    return (text, None) if at < 0 else (text[:at], text[at + len(separator) :])


def blocks(text: str) -> Iterator[Block]:
    """Each question, and each category line."""
    block, ident, gap = Block(0), "", False
    for number, line in enumerate(text.split("\n"), 1):
        start = line.lstrip()
        if not start:
            gap = True
        elif start.startswith("//"):
            ident = found[1].strip() if (found := _ID.search(line)) else ident
        else:
            mask = masked(start)
            if not block.lines or _begins_another(block, mask, gap):
                yield from [block] * bool(block.lines)
                block, ident = Block(number, ident=ident), ""
            block.lines += ["", line] if gap and block.lines else [line]
            block.depth = max(block.depth + mask.count("{") - mask.count("}"), 0)
            block.braced |= "{" in mask
            gap = False
    yield from [block] * bool(block.lines)


def _begins_another(block: Block, line: str, gap: bool) -> bool:
    if CATEGORY.match(line) or (len(block.lines) == 1 and CATEGORY.match(block.lines[0][:200])):
        return True
    if line.startswith("::") and "::" in line[2:]:
        return True
    if not gap:
        return False
    if block.depth:  # a blank line within the answers, unless a brace was left open
        return line[0] not in "=~#}" and "{" in line.partition("}")[0]
    only_title = len(block.lines) == 1 and block.lines[0].rstrip().endswith("::")
    return block.braced or not (only_title or line.startswith("{"))


def answer_block(text: str, draft: Draft) -> tuple[int, int]:
    """The places of the braces around the answers, which are not those of maths or code."""
    mask = masked(text)
    groups = _groups(mask)
    found = [(a, b) for a, b in groups if mask[a + 1 : b].lstrip()[:1] in ("=", "~", "#")]
    prose = MATHS.sub(lambda maths: " " * len(maths[0]), text) if len(groups) > 1 else text
    loose = [(a, b) for a, b in groups if prose[a] == "{" and (a, b) not in found]
    found += [(a, b) for a, b in loose if TRUTH.match(mask[a + 1 : b])]
    found = found or [(a, b) for a, b in loose if not mask[a + 1 : b].strip()] or loose
    if not found or (len(groups) == 1 and _is_tex(text, *found[0])):
        raise Unfit("it has no answers in braces: it is a description, or a blank line cut it off")
    if len(found) > 1:
        raise Unfit(
            f"it has {len(found)} sets of answers; put a blank line between questions, "
            r"and write other braces as \{ and \}"
        )
    if set(loose) - set(found):
        draft.notes.append("braces outside its answers are not escaped, and were read as text")
    return found[0]


def _is_tex(text: str, start: int, end: int) -> bool:
    inside = any(m.start() < start and end < m.end() for m in MATHS.finditer(text))
    return inside and text[start + 1 : end].lstrip()[:1] not in ("=", "~", "#")


def _groups(mask: str) -> list[tuple[int, int]]:
    groups, opened = [], []
    for brace in _BRACE.finditer(mask):
        if brace[0] == "{":
            opened.append(brace.start())
        elif not opened:
            raise Unfit(r"a } has no { before it; write \} for the sign itself")
        elif len(opened) > 1:
            opened.pop()
        else:
            groups.append((opened.pop(), brace.start()))
    if opened:
        raise Unfit(r"a { is never closed; write \{ for the sign itself")
    require_few(len(groups))
    return groups


def answers(body: str, draft: Draft) -> list[str]:
    """Each answer, beginning with its marker."""
    mask = masked(body)
    signs = [found.start() for found in re.finditer("[=~]", mask)]
    require_few(len(signs))
    if not signs or mask[: signs[0]].strip():
        raise Unfit("its first answer does not begin with = or ~")
    leading = [at for at in signs if at == signs[0] or mask[:at].rstrip(" \t\xa0").endswith("\n")]
    if len(leading) < len(signs):
        bare = _outside_brackets(mask)
        inner = [at for at in signs if at in bare and at not in leading]
        alone = "\n" in mask[: signs[0]] and "~" not in (mask[at] for at in inner)
        read = _by_line if len(leading) > 1 or alone else _in_line
        leading = sorted(leading + read(mask, leading, inner, draft))
    return [body[start:end] for start, end in zip(leading, [*leading[1:], None], strict=True)]


def _outside_brackets(mask: str) -> set[int]:
    """A sign after a space may begin an answer anywhere: (0, 1] does not pair its brackets."""
    bare: set[int] = set()
    held: list[list[int]] = []
    for found in _SIGN.finditer(mask + "\n"):
        sign, at = found[0], found.start()
        if sign in "([{":
            held.append([])
        elif sign in ")]}":
            del held[-1:]
        elif sign == "\n":
            bare.update(*held)
            held.clear()
        elif held and not _looks_like_marker(mask, at):
            held[-1].append(at)
        else:
            bare.add(at)
    return bare


def _looks_like_marker(mask: str, at: int) -> bool:
    return mask[at - 1].isspace() and mask[at + 1 : at + 2].strip() not in ("", "=")


def _by_line(mask: str, leading: list[int], inner: list[int], draft: Draft) -> list[int]:
    keyed = {mask[at] for at in leading} == {"=", "~"}
    more = [at for at in inner if _looks_like_marker(mask, at) and not (keyed and mask[at] == "=")]
    if more:
        draft.notes.append("a line was read as several answers; check them")
    if len(more) < len(inner):
        draft.notes.append("an = or ~ within a line is not escaped, and was read as text")
    return more


def _in_line(mask: str, leading: list[int], inner: list[int], draft: Draft) -> list[int]:
    spaced = [at for at in inner if mask[at - 1].isspace() and mask[at + 1 : at + 2] != "="]
    markers = [*leading, *(spaced or inner)]
    keys = sum(mask[at] == "=" for at in markers)
    styles = {mask[at + 1 : at + 2].isspace() for at in markers}
    if "->" in mask and keys == len(markers):
        styles = set()
    elif keys > 1 and (len(styles) > 1 or not spaced):
        raise Unfit(_AMBIGUOUS)
    if len(styles) > 1 or 0 < len(spaced) < len(inner):
        draft.notes.append("an = or ~ may be part of an answer or begin one; check the answers")
    return markers[1:]
