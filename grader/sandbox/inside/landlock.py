"""The Landlock wall.

Landlock can only allow, so a root with a hole is granted entry by entry, which takes hundreds of
rules. The warm parent builds that layer once, granting every run's scratch folder. Each fork adds a
small second layer that grants whole roots but only its own folder. Access needs both layers.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import py_landlock
from py_landlock import AccessFs, RulesetFd
from py_landlock.abi import get_supported_fs, get_supported_net, get_supported_scope

from grader.sandbox.inside.paths import View, under

Grant = tuple[str, int]

READ = int(AccessFs.READ_FILE | AccessFs.READ_DIR)
FILE_RIGHTS = int(AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
WRITE = READ | FILE_RIGHTS | int(AccessFs.MAKE_DIR | AccessFs.MAKE_REG | AccessFs.REFER)
WRITE |= int(AccessFs.REMOVE_DIR | AccessFs.REMOVE_FILE)


def obstacle() -> str | None:
    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockError as error:
        return str(error)
    return None


class Landlock:
    def __init__(self, view: View, scratches: Path, proc: Path) -> None:
        abi = py_landlock.get_abi_version()
        self._known = int(get_supported_fs(abi))
        self._handled = py_landlock.RulesetAttr(
            self._known, get_supported_net(abi), get_supported_scope(abi)
        )
        null = (os.devnull, FILE_RIGHTS)
        self._roots = [null, *((str(root), READ) for root in view.roots)]
        pieces = (grant for root in view.roots for grant in _around_holes(root, view))
        self.shared = self._layer([null, (str(scratches), WRITE), (str(proc), READ), *pieces])

    def own_layer(self, scratch: str) -> RulesetFd:
        # Left open: a rule follows the inode, and /proc makes a new one once nothing holds it.
        os.open("/proc/self/maps", os.O_PATH)
        return self._layer([*self._roots, (scratch, WRITE), ("/proc/self/maps", READ)])

    def enforce(self, own: RulesetFd) -> None:
        for layer in (own, self.shared):  # each layer copies those before it, so the large is last
            py_landlock.restrict_self(layer, None)
            os.close(layer)

    def _layer(self, grants: Iterable[Grant]) -> RulesetFd:
        layer = py_landlock.create_ruleset(self._handled)
        for path, rights in grants:
            with suppress(FileNotFoundError, PermissionError):  # out of reach stays out of reach
                descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
                usable = self._known if stat.S_ISDIR(os.fstat(descriptor).st_mode) else FILE_RIGHTS
                rule = py_landlock.PathBeneathAttr(rights & usable & self._known, descriptor)
                py_landlock.add_rule(layer, rule)
                os.close(descriptor)
        return layer


def _around_holes(path: Path, view: View) -> Iterator[Grant]:
    holes = [hole for hole in view.holes if hole.is_relative_to(path)]
    if not holes:
        yield str(path), READ
    elif path not in holes and path.is_dir():
        # The right to list reaches into the holes too, so it goes only where imports need it.
        if under(path, view.imports):
            yield str(path), int(AccessFs.READ_DIR)
        towards = {hole.relative_to(path).parts[0] for hole in holes}
        for entry in os.scandir(path):
            if entry.name in towards:
                yield from _around_holes(Path(entry), view)
            elif not entry.is_symlink():
                yield entry.path, READ
