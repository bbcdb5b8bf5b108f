"""Other systems' text as our Markdown."""

import html
import re

from markdown_it import MarkdownIt

from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.entry import Draft
from grader.authoring.banks.limits import MAX_SOURCE
from grader.authoring.banks.text.blocks import from_html
from grader.authoring.banks.text.inline import words_of
from grader.authoring.banks.text.plain import MATHS, from_plain, one_line, printable
from grader.authoring.banks.text.tree import is_html, parse
from grader.authoring.proofreading import text_slips

_ONE_PARAGRAPH = re.compile(r"(?:<div>)?(?:<p>)?([^<&]*+)(?:</p>)?(?:</div>)?")
_CODE_OR_MATHS = re.compile(rf"```.*?```|`[^`\n]*`|({MATHS.pattern})", re.DOTALL)
_DOUBLED = re.compile(r"\\(\\[()\[\]])")
_BARE_BREAK = re.compile(r"(<pre\b.*?(?:</pre>|\Z))|(?<![>\s])[ \t]*+\n(?!\s*<)", re.DOTALL)
_with_html = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown(text: str, form: str, draft: Draft) -> str:
    """`form` is html, markdown, plain, or auto: Moodle's mixture of plain text and HTML."""
    text = _bounded(text)
    if not text:
        return ""
    if form == "markdown":
        if not re.search(r"<|!\[|\\\\[(\[]", text) and not any(text_slips(text)):
            return text
        text = _with_html.render(_CODE_OR_MATHS.sub(_shielded, _DOUBLED.sub(r"\1", text)))
    elif form == "auto" and is_html(text):
        text = _BARE_BREAK.sub(lambda found: found[1] or "<br>", text)
    elif form != "html":
        return from_plain(text)
    if simple := _ONE_PARAGRAPH.fullmatch(text):
        return from_plain(" ".join(simple[1].split()))
    return from_html(parse(text), draft)


def label(text: str, form: str, draft: Draft) -> str:
    """Plain text on one line, for a drop-down list or a typed answer."""
    text = _bounded(text)
    if form in ("html", "auto") and is_html(text):
        text = words_of(parse(text))
    if MATHS.search(text):
        draft.notes.append("maths in a drop-down list is shown as TeX")
    return one_line(text, MAX_SOURCE)


def _bounded(text: str) -> str:
    if len(text) > MAX_SOURCE:
        raise Unfit(f"one of its texts has more than {MAX_SOURCE:,} characters")
    return printable(text).strip()


def _shielded(found: re.Match[str]) -> str:
    """Maths as character references, which Markdown leaves alone."""
    if not found[1]:
        return found[0]
    return re.sub(r"[^a-zA-Z0-9 ]", lambda sign: f"&#{ord(sign[0])};", html.unescape(found[1]))
