"""An image of another system as one of ours, named after its bytes."""

import base64
import hashlib
import re
from collections.abc import Mapping
from urllib.parse import quote, unquote, unquote_to_bytes

from grader.authoring.banks.bank import Unfit
from grader.authoring.banks.entry import Draft
from grader.authoring.banks.limits import MAX_QUESTION_IMAGES, MB
from grader.authoring.banks.text.plain import escaped, maths, one_line
from grader.authoring.images import MAX_IMAGE_BYTES

_TYPES = re.compile(
    rb"(?P<png>\x89PNG)|(?P<jpg>\xff\xd8\xff)|(?P<gif>GIF8)|(?P<webp>RIFF....WEBP)"
    rb"|(?P<svg>.{0,2000}?<svg\b)",
    re.DOTALL,
)
_EQUATION = re.compile(r"/equation_images/([^?]+)")  # Canvas quotes the TeX twice


def picture(attributes: Mapping[str, str], draft: Draft) -> str:
    address, equation = attributes.get("src", ""), attributes.get("data-equation-content", "")
    if found := _EQUATION.search(address):
        equation = equation or unquote(unquote(found[1]))
    if equation.strip():
        return maths(rf"\({one_line(equation, len(equation))}\)")
    alt = one_line(re.sub(r"[\[\]\\`|]", " ", attributes.get("alt", "")), 1000)
    inline = address.startswith("data:")
    content = _inline(address) if inline else draft.find(address)
    file = "" if inline else one_line(unquote(address.partition("?")[0]).rpartition("/")[2], 80)
    if content is None:
        return _absent(address, alt or file, "is not in the file", draft)
    draft.image_bytes += len(content)
    if len(content) > MAX_IMAGE_BYTES:
        return _absent("", alt or file, f"is over {MAX_IMAGE_BYTES // MB} MB", draft)
    if draft.image_bytes > MAX_QUESTION_IMAGES:
        raise Unfit(f"its images take more than {MAX_QUESTION_IMAGES // MB} MB")
    if not (sort := _TYPES.match(content)):
        return _absent("", alt or file, "is not PNG, JPEG, GIF, WebP or SVG", draft)
    name = f"images/{hashlib.sha256(content).hexdigest()[:16]}.{sort.lastgroup}"
    draft.images[name] = base64.b64encode(content).decode()
    if not alt:  # the file's name would often give the answer away
        draft.notes.append("an image has no alternative text; describe it for screen readers")
    return f"![{alt or 'Image'}]({name})"


def decoded(text: str) -> bytes | None:
    try:
        return base64.b64decode(text)
    except ValueError:
        return None


def _inline(address: str) -> bytes | None:
    header, _, data = address.partition(",")
    return decoded(data) if header.endswith(";base64") else unquote_to_bytes(data)


def _absent(address: str, words: str, why: str, draft: Draft) -> str:
    shown = escaped(words.replace("]", " "))
    if re.match("https?://", address):
        draft.notes.append(f"the image {address[:200]} is on another site, so it became a link")
        return f"[Image: {shown}]({quote(address, safe='%/:?#=&@+,;')})"
    draft.notes.append(f'the image "{words[:80]}" {why}; add it before the question is used')
    return f"(Missing image: {shown})"
