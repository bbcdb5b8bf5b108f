"""Gives the fresh interpreter the owner's libraries, before anything is imported from them."""

import json
import site
import sys
from pathlib import Path

from grader.sandbox.settings import Settings


def main() -> None:
    folder, owner, control, fields = sys.argv[2:]
    sys.argv[:] = [""]
    settings = Settings(**json.loads(fields))
    for library in settings.libraries:
        if library not in sys.path:
            site.addsitedir(library)
    # In the owner's order, so that both find the same version of a library installed twice.
    sys.path[:] = [path for path in sys.path if path not in settings.libraries] + settings.libraries

    from grader.sandbox.inside import keeper

    keeper.main(settings, Path(folder), int(owner), int(control))
