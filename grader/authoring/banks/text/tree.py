"""HTML as a tree.

nh3 parses it as a browser would and writes it back with every tag closed and every value quoted,
which one pattern can then read. Before that, each `<` that only looks like a tag is escaped: in
maths, as in a<b, and in code, as in List<String>.
"""

import re
from collections import Counter
from html import unescape
from xml.etree.ElementTree import Element, TreeBuilder

import nh3

from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.limits import MAX_DEPTH, MAX_HTML_TAGS
from grader.authoring.banks.text.plain import MATHS, printable


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


MEDIA = names("audio embed iframe object svg video")
_KEPT = MEDIA | names(
    """a b blockquote br caption center code dd del div dl dt em figcaption figure h1 h2 h3 h4 h5 h6
    hr i img kbd li ol p pre s samp strike strong sub sup table td th tr tt u ul var math annotation
    menclose merror mfenced mfrac mi mmultiscripts mn mo mover mpadded mphantom mroot mrow ms mspace
    msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover semantics"""
)
_KNOWN = _KEPT | names(
    """abbr acronym address article aside big body button cite col colgroup details dfn font footer
    form head header html input ins label link main mark meta nobr nolink option param q script
    section select small source span style summary tbody textarea tfoot thead title track wbr xml"""
)
_VOID = names("br embed hr img")
_NEVER_CLOSED = _VOID | names("col dd dt input li link meta p source td th tr wbr")
_ATTRIBUTES = """alt close colspan data-equation-content encoding href linethickness open rowspan
src start"""

_cleaner = nh3.Cleaner(
    tags=set(_KEPT),
    clean_content_tags={"script", "style", "title", "xml"},
    attributes={"*": set(_ATTRIBUTES.split())},
    url_schemes={"data", "file", "http", "https", "mailto"},
    link_rel=None,
)
_SIGNS = re.compile(r"</[a-z][\w:]*>|<(?:br|hr)\s*/?>|<img\s|&(?:[a-z]+|#\d+|#x\w+);", re.I)
_CODE_OR_MATHS = re.compile(
    rf"<(code|pre)\b.*?(?:</\1>|\Z)|<[a-z]++\s[^<>=]*+=\s*+[\"'][^<>]*+>|({MATHS.pattern})",
    re.DOTALL | re.I,
)
_STRUCTURE = re.compile(r"</(?:td|th|li)>|<(?:img|code|pre)\b", re.I)
_STYLING = re.compile(r"</?(?:(br|p|div)|span|strong|em|font)(?:\s[^<>]*+|/)?>", re.I)
_OPENING = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)(?=([^<>]*+>)?)")
_TAG = re.compile(r'<(/?)([a-z0-9]+)((?: [\w:-]+="[^"]*")*)>')
_ATTRIBUTE = re.compile(r'([\w:-]+)="([^"]*)"')


def is_html(text: str) -> bool:
    return bool(_SIGNS.search(text))


def parse(text: str) -> Element:
    if text.count("<") > MAX_DEPTH:
        _require_shallow(text)
    if "\\" in text or "$$" in text:
        text = _CODE_OR_MATHS.sub(_maths_as_text, text)
    drawing = "<svg" in text
    if not drawing:
        text = _OPENING.sub(_tag_or_text, text)
    pieces = _TAG.split(_cleaner.clean(text))
    builder, depth = TreeBuilder(), 0
    builder.start("div", {})
    builder.data(printable(unescape(pieces[0])))
    for index in range(1, len(pieces), 4):
        closing, tag, attributes, after = pieces[index : index + 4]
        if not closing:
            builder.start(tag, {k: unescape(v) for k, v in _ATTRIBUTE.findall(attributes)})
            depth += 1
            _require_depth(depth)
        if (closing or tag in _VOID) and depth:
            builder.end(tag)
            depth -= 1
        if after:
            builder.data(printable(unescape(after)))
    builder.end("div")  # or the text after the last tag is lost
    return builder.close()


def _require_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise Unfit(f"its HTML is nested more than {MAX_DEPTH} deep")


def _require_shallow(text: str) -> None:
    """An estimate made first, because the parser's time grows with the square of the depth."""
    if text.count("<") > MAX_HTML_TAGS:
        raise Unfit(f"one of its texts has more than {MAX_HTML_TAGS:,} HTML tags")
    unclosed: Counter[str] = Counter()
    depth = 0
    for closing, name, rest in _OPENING.findall(text.lower()):
        if name in _KNOWN and name not in _NEVER_CLOSED and rest:
            step = -min(unclosed[name], 1) if closing else 1
            unclosed[name] += step
            depth += step
            _require_depth(depth)


def _maths_as_text(found: re.Match[str]) -> str:
    if not found[2] or _STRUCTURE.search(found[2]):
        return found[0]
    return _STYLING.sub(lambda tag: " " if tag[1] else "", found[2]).replace("<", "&lt;")


def _tag_or_text(found: re.Match[str]) -> str:
    closing, name, rest = found.groups()
    name = name.lower()
    if name.startswith(("m:", "mml:")):
        return f"<{closing}{name.partition(':')[2]}"
    # A tag's value may hold a "<", so one that begins with an attribute needs no ">" in sight.
    whole = rest or re.match(r"\s+[\w-]+=", found.string[found.end() : found.end() + 40])
    return found[0] if whole and (name in _KNOWN or ":" in name) else "&lt;" + found[0][1:]
