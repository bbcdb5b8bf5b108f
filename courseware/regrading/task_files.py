"""A task's files, changed in the browser. Data files are stored here, and read by a worker."""

import tomllib
from collections.abc import Mapping
from typing import Any

import tomli_w

from courseware import files
from courseware.bank.models import Task, TaskVersion
from courseware.refusal import Refused
from grader.authoring.tasks import MANIFEST, parse_task
from grader.contract import AuthorError


def starting_point(task: Task) -> TaskVersion | None:
    """A sound version that is waiting, so that its changes are not lost, or else the one in use."""
    usable = task.current and task.latest and task.latest.prepared and not task.latest.error
    return task.latest if usable else task.current


def text_of(version: TaskVersion, path: str) -> str:
    content = files.get(version.sources[path]) if path in version.sources else b""
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def changed(base: TaskVersion, keys: Mapping[str, Any], new: Mapping[str, bytes]) -> dict[str, str]:
    """The sources of `base` with these files, and these keys of task.toml. None removes a key."""
    written = dict(new)
    if keys:
        declared = tomllib.loads(text_of(base, MANIFEST)) | dict(keys)
        kept = {key: value for key, value in declared.items() if value is not None}
        written[MANIFEST] = tomli_w.dumps(kept).encode()
    names = dict.fromkeys(base.sources, b"") | {MANIFEST: files.get(base.sources[MANIFEST])}
    try:
        parse_task(base.task.slug, names | written)
    except AuthorError as error:
        raise Refused(str(error)) from error
    sources = dict(base.sources) | {path: files.put(content) for path, content in written.items()}
    if sources == base.sources:
        raise Refused("Nothing was changed. Change something to preview its effect.")
    return sources
