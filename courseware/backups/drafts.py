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
def draft_of(path: Path) -> Iterator[Path]:
    """A file for its owner alone, which takes the place of `path` if the block ends well."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".heldout-draft-") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        yield draft
        _flush(draft)
        draft.replace(path)
    _flush(path.parent)
