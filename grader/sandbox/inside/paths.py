"""The one list of what confined code may read, which feeds both walls.

A view is a set of roots with holes in them. Holes are the hidden paths, the `courseware` package,
the rest of a checkout, and the libraries of any other Python, which may hold copies of both.
"""

import os
import sys
import zoneinfo
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.sandbox.settings import SITE_NAMES, Settings

GRADER = Path(__file__).parents[2]
HOME = GRADER.parent.resolve()  # a checkout, or site-packages
COURSEWARE = "courseware"
SHARED_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib")
SYSTEM = (
    "/dev/null",
    "/dev/random",
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/mime.types",
    "/usr/local/share/fonts",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
    *zoneinfo.TZPATH,  # a Python may bring its own
    # joblib opens these if they exist, and Landlock cannot hide that they do.
    "/sys/fs/cgroup/cpu.max",
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
    "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
)


@dataclass(frozen=True)
class View:
    names: tuple[Path, ...]  # the roots as programs spell them, perhaps through links
    roots: tuple[Path, ...]  # real paths, none inside another
    holes: tuple[Path, ...]  # real paths inside roots, which need not exist yet
    imports: tuple[Path, ...]  # Python must be able to list these and the folders in them


def under(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def survey(settings: Settings) -> View:
    """Work out the view, and take checkouts off the import path."""
    checkouts = [
        folder
        for folder in _real([HOME, *sys.path])
        if folder.name not in SITE_NAMES and (_exists(folder / COURSEWARE) or folder == HOME)
    ]
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() not in checkouts]
    imports = _real([*sys.path, GRADER])
    libraries = [*SHARED_LIBRARIES, f"{sys.base_prefix}/lib", f"{sys.prefix}/lib"]
    hidden = _real(settings.hidden)
    extra = [path for path in settings.readable if not under(Path(path).resolve(), hidden)]
    beside = _real([HOME, *sys.path, *checkouts, *extra])
    courseware = _real(folder / COURSEWARE for folder in beside if _exists(folder / COURSEWARE))
    names = [
        name
        for name in map(Path, (*sys.path, str(GRADER), *libraries, *SYSTEM, *extra))
        if _exists(name) and not under(name.resolve(), courseware)
    ]
    wanted = _real(names)
    pythons = [
        *(found for folder in _real(libraries) for found in folder.glob("python*")),
        *filter(_exists, (folder / name for folder in imports for name in SITE_NAMES)),
    ]
    # Python's own folders stay readable inside a hidden one: nothing runs without them.
    needed = [path for path in wanted if path not in checkouts]
    fenced = [path for path in _real([*hidden, *pythons, *checkouts]) if under(path, wanted)]
    holes = [
        *courseware,
        *(path for path in hidden if path in wanted),
        *(hole for path in fenced for hole in _all_but(path, needed)),
    ]
    roots = _outermost(path for path in wanted if not under(path, holes))
    return View(
        names=tuple(names),
        roots=roots,
        holes=_outermost(hole for hole in holes if under(hole, roots)),
        imports=tuple(imports),
    )


def _exists(path: Path) -> bool:
    return os.access(path, os.F_OK)  # Path.exists raises behind a folder that we cannot enter


def _real(paths: Iterable[str | Path]) -> list[Path]:
    return list(dict.fromkeys(Path(path).resolve() for path in paths))


def _outermost(paths: Iterable[Path]) -> tuple[Path, ...]:
    kept: list[Path] = []
    for path in sorted(set(paths)):
        if not under(path, kept):
            kept.append(path)
    return tuple(kept)


def _all_but(path: Path, wanted: list[Path]) -> Iterator[Path]:
    """The fewest paths that cover this one and leave out the wanted ones inside it."""
    if not any(each.is_relative_to(path) for each in wanted):
        yield path
    elif path not in wanted:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _all_but(entry, wanted)
