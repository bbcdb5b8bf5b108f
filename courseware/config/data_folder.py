"""The folder that holds everything a site stores."""

import os
from pathlib import Path


def data_folder() -> Path:
    shared = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share")
    folder = Path(os.environ.get("HELDOUT_DATA") or shared / "heldout").expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / "broker").mkdir(mode=0o700, exist_ok=True)
    return folder
