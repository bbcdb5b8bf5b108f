"""Images that a unit's text names: read from its folder, and put inside a variant."""

import base64
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from grader.authoring.files import UNREADABLE, Files, Refused, cause
from grader.questions.markup import IMAGE_TYPES, data_uri, images_in

MAX_IMAGE_BYTES = 1024**2

_REFERENCE = re.compile(r"(!\[[^\[\]]*\]\()(?:<([^<>\n]+)>|([^\s()]+))")


def strings(data: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """Every string in plain data, with its key."""
    if isinstance(data, str):
        yield key, data
    elif isinstance(data, Mapping):
        for name, value in data.items():
            yield from strings(value, f"{key}.{name}" if key else name)
    elif isinstance(data, list | tuple):
        for number, value in enumerate(data, 1):
            yield from strings(value, f"{key}[{number}]")


def named_in(data: Any) -> list[str]:
    found = (image.source for _, text in strings(data) for image in images_in(text))
    return [name for name in found if not name.startswith("data:")]


def named_in_source(source: str) -> list[str]:
    """Those that a generator names in full. Its text is not known until it runs."""
    found = (unquote(match[2] or match[3]) for match in _REFERENCE.finditer(source))
    return [name for name in found if _is_image(name) and "{" not in name]


def read_images(
    files: Files, unit: str, names: Iterable[str], file: str, place: str = ""
) -> dict[str, str]:
    images = {}
    for name in sorted(set(names)):
        try:
            if "://" in name or name.startswith("/") or ".." in PurePosixPath(name).parts:
                raise Refused("an image must be a file in the unit's folder")
            if not _is_image(name):
                raise Refused(f"an image's name must end in one of {', '.join(IMAGE_TYPES)}")
            content = files.content(f"{unit}/{name}", MAX_IMAGE_BYTES)
            images[name] = base64.b64encode(content).decode()
        except UNREADABLE as error:
            files.fault(file, place, f"{name}: {cause(error)}")
    return images


def embedded(data: Any, images: Mapping[str, str]) -> Any:
    """Plain data with each image's bytes in place of its name."""

    def replace(match: re.Match[str]) -> str:
        name = unquote(match[2] or match[3])
        return match[1] + data_uri(name, images[name]) if name in images else match[0]

    if not images:
        return data
    if isinstance(data, Mapping):
        return {key: embedded(value, images) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [embedded(value, images) for value in data]
    return _REFERENCE.sub(replace, data) if isinstance(data, str) else data


def _is_image(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in IMAGE_TYPES
