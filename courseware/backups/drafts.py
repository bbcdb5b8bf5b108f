"""Files that appear whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A file for its owner alone, which goes with the block unless it is published."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".heldout-draft-") as scratch:
        draft = Path(scratch, "draft")
        draft.touch(mode=0o600)
        yield draft


def publish(draft: Path, path: Path) -> None:
    _flush(draft)
    draft.replace(path)
    _flush(path.parent)


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """It takes the place of `path` if the block ends well."""
    with draft_in(path.parent) as draft:
        yield draft
        publish(draft, path)
