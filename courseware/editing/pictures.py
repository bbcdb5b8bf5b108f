"""Images added in an editor. Each is named by its content, so two in a unit never clash."""

import base64
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from courseware import files
from courseware.refusal import Refused
from grader.authoring.images import MAX_IMAGE_BYTES
from grader.questions.markup import IMAGE_TYPES

MAX_IMAGES = 20  # added to one question or note
SIGNATURES = {
    ".png": b"\x89PNG",
    ".jpg": b"\xff\xd8\xff",
    ".gif": b"GIF8",
    ".webp": b"RIFF",
}


def store(name: str, content: bytes) -> tuple[str, str]:
    """Returns the name to write in a text, and the hash of the stored file."""
    if len(content) > MAX_IMAGE_BYTES:
        raise Refused(f"An image can be up to {MAX_IMAGE_BYTES // 1024**2} MB.")
    suffix = next((s for s, start in SIGNATURES.items() if content.startswith(start)), "")
    if PurePosixPath(name).suffix.lower() == ".svg" and b"<svg" in content:
        suffix = ".svg"
    if suffix not in IMAGE_TYPES:
        raise Refused("That file is not a PNG, JPEG, GIF, WebP or SVG image.")
    digest = files.put(content)
    return f"images/{digest[:16]}{suffix}", digest


def encoded(stored: Mapping[str, str]) -> dict[str, str]:
    return {name: base64.b64encode(files.get(digest)).decode() for name, digest in stored.items()}


def used(names: Iterable[str], available: Mapping[str, str]) -> dict[str, str]:
    wanted = sorted(set(names))
    if missing := [name for name in wanted if name not in available]:
        raise Refused(f"There is no image called {missing[0][:100]}. Add it under Images.")
    return {name: available[name] for name in wanted}
