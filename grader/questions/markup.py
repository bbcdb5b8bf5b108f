"""Markdown as HTML that is safe under a strict content security policy.

Maths is taken out before Markdown can read its backslashes and underscores, and is written as
escaped TeX in an element of class `math`, for the page to typeset. An image is shown only if its
bytes are at hand, so a page never fetches one. Raw HTML is text, and a sanitiser checks the result.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from html import escape
from pathlib import PurePosixPath
from types import MappingProxyType
from typing import Any, NamedTuple
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

IMAGE_TYPES = {
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
_CLOSERS = {r"\(": r"\)", r"\[": r"\]", "$$": "$$"}
_MAX_MATHS = 5_000  # characters: an unclosed opener is not searched from for ever
_MAX_MATHS_LINES = 100
_LONG = 4_000  # text with an image inside has a smaller cache of its own
_DATA = r"data:image/(?:gif|jpeg|png|svg\+xml|webp);base64,[A-Za-z0-9+/=]+"
_DATA_URI = re.compile(_DATA)
_EMBEDDED = re.compile(rf"!\[([^\[\]]*)\]\(({_DATA})\)")
_LINK = re.compile(r"https?://|mailto:|#|/(?![/\\])", re.IGNORECASE)
_TAGS = """a blockquote br code div em h1 h2 h3 h4 h5 h6 hr img li ol p pre s span strong table
tbody td th thead tr ul"""


class Image(NamedTuple):
    source: str
    alt: str


def render(markdown: str, images: Mapping[str, str] = MappingProxyType({})) -> str:
    """`images` holds base64 by the name that the text uses for each."""
    cache = _long if images or len(markdown) > _LONG else _short
    return cache(markdown, tuple(images.items()), False)


def render_inline(markdown: str) -> str:
    """For a label: one paragraph comes without its `<p>`, and other blocks keep their form."""
    return (_long if len(markdown) > _LONG else _short)(markdown, (), True)


def images_in(markdown: str) -> list[Image]:
    if "![" not in markdown:
        return []
    return [
        Image(unquote(str(token.attrs["src"])), token.content)
        for token in _inline_tokens(markdown)
        if token.type == "image"
    ]


def maths_in(markdown: str) -> list[str]:
    return [token.content for token in _inline_tokens(markdown) if token.type == "maths"]


def prose_in(markdown: str) -> str:
    """The text outside code, maths and images."""
    return " ".join(token.content for token in _inline_tokens(markdown) if token.type == "text")


def data_uri(name: str, encoded: str) -> str:
    return f"data:{IMAGE_TYPES.get(PurePosixPath(name).suffix.lower())};base64,{encoded}"


def _inline_tokens(markdown: str) -> Iterator[Token]:
    for token in _parser.parse(markdown):
        yield from token.children or (token,)


def _html(markdown: str, images: tuple[tuple[str, str], ...], inline: bool) -> str:
    env = {"images": dict(images)}
    tokens = _parser.parse(markdown, env)
    if inline and len(tokens) == 3 and tokens[0].type == "paragraph_open":
        tokens = tokens[1:2]
    for token in tokens:
        if style := token.attrs.pop("style", None):
            token.attrs["class"] = f"align-{str(style).removeprefix('text-align:')}"
    return _cleaner.clean(_parser.renderer.render(tokens, _parser.options, env))


_short = lru_cache(maxsize=8_192)(_html)
_long = lru_cache(maxsize=256)(_html)


def _inline_maths(state: StateInline, silent: bool) -> bool:
    opener = state.src[state.pos : state.pos + 2]
    if opener not in _CLOSERS:
        return False
    start = state.pos + 2
    end = state.src.find(_CLOSERS[opener], start, min(state.posMax, start + _MAX_MATHS))
    if end <= start:
        return False
    if not silent:
        token = state.push("maths", "span", 0)
        token.content, token.markup = state.src[start:end], opener
    state.pos = end + 2
    return True


def _block_maths(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """Display maths on lines of its own, which may look like a list or a heading."""
    start = state.bMarks[first] + state.tShift[first]
    opener = state.src[start : start + 2]
    if opener not in (r"\[", "$$") or state.is_code_block(first):
        return False
    for last in range(first, min(limit, first + _MAX_MATHS_LINES)):
        begin = start + 2 if last == first else state.bMarks[last]
        _, closer, after = state.src[begin : state.eMarks[last]].partition(_CLOSERS[opener])
        if state.isEmpty(last) or after.strip():
            return False
        if closer:
            if not silent:
                token = state.push("maths", "div", 0)
                token.content = state.getLines(first, last + 1, state.blkIndent, False).strip()[
                    2:-2
                ]
                token.markup = opener
                state.line = last + 1
            return True
    return False


def _embedded_image(state: StateInline, silent: bool) -> bool:
    """The library's own rule would walk a long data URI a character at a time, several times."""
    found = _EMBEDDED.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        token = state.push("image", "img", 0)
        token.content, token.attrs["src"] = found.groups()
    state.pos = found.end()
    return True


def _write_maths(_: RendererHTML, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    token = tokens[index]
    classes = "math" if token.markup == r"\(" else "math display"
    return f'<{token.tag} class="{classes}">{escape(token.content.strip())}</{token.tag}>'


def _write_image(_: RendererHTML, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    token, images = tokens[index], rest[-1]["images"]
    source = unquote(str(token.attrs["src"]))
    if source in images:
        source = data_uri(source, images[source])
    alt = escape(token.content)
    return f'<img src="{source}" alt="{alt}">' if _DATA_URI.fullmatch(source) else alt


def _checked(tag: str, attribute: str, value: str) -> str | None:
    return None if attribute == "href" and not _LINK.match(value) else value


_parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_parser.inline.ruler.before("escape", "maths", _inline_maths)
_parser.inline.ruler.before("image", "embedded_image", _embedded_image)
_parser.block.ruler.before("table", "maths", _block_maths, {"alt": ["paragraph"]})
_parser.add_render_rule("maths", _write_maths)
_parser.add_render_rule("image", _write_image)
_parser.parse("a")  # builds the tables of rules, which two threads must not do at once

_cleaner = nh3.Cleaner(
    tags=set(_TAGS.split()),
    attributes={
        "a": {"href", "title"},
        "img": {"src", "alt"},
        "ol": {"start"},
        **{tag: {"class"} for tag in ("code", "div", "span", "td", "th")},
    },
    attribute_filter=_checked,
    url_schemes={"data", "http", "https", "mailto"},
)
