"""Refuse a submission the modules that its task rules out. Libraries may still use them.

This stops ordinary use: an import, or `np.linalg` reached through its parent. It runs in the
submission's own process, so it is a rule and no wall. The wall is the sandbox, which hides the
files of a library that is forbidden whole.
"""

import builtins
import importlib
import sys
from contextlib import suppress
from types import ModuleType
from typing import Any, NoReturn


class Forbidden(ImportError):
    """The submission used a library that its task rules out."""


def forbid(libraries: tuple[str, ...]) -> None:
    for library in libraries:
        if "." in library:
            with suppress(ImportError):
                _bar_attribute(library)
    _bar_imports(libraries)


def _refuse(library: str) -> NoReturn:
    raise Forbidden(f"This task does not allow {library}.", name=library)


def _by_submission(depth: int) -> bool:
    caller = sys._getframe(depth + 1).f_code.co_filename
    return caller.startswith(sys.path[-1]) or not caller.startswith(("<frozen", *sys.path[:-1]))


class _Barred:
    """Fails on use rather than on mention, since `from numpy import *` mentions every name."""

    def __init__(self, library: str) -> None:
        self._library = library

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        _refuse(self._library)

    def __call__(self, *_: object, **__: object) -> NoReturn:
        _refuse(self._library)


def _bar_attribute(library: str) -> None:
    above, _, name = library.rpartition(".")
    parent = importlib.import_module(above)

    def read(module: ModuleType) -> object:
        if _by_submission(1):
            return _Barred(library)
        if name not in vars(module):
            raise AttributeError(name)  # so that a module which loads its parts lazily does so
        return vars(module)[name]

    def write(module: ModuleType, value: object) -> None:
        vars(module)[name] = value

    parent.__class__ = type("module", (type(parent),), {name: property(read, write)})


def _bar_imports(libraries: tuple[str, ...]) -> None:
    real_import, real_import_module = builtins.__import__, importlib.import_module

    def check(*wanted: str) -> None:
        for library in libraries if _by_submission(2) else ():
            if any(f"{name}.".startswith(f"{library}.") for name in wanted):
                _refuse(library)

    def guarded_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        # Compiled code passes a list, and imports for itself under the frame of whoever called it.
        if not isinstance(fromlist, list):
            check(name, *(f"{name}.{member}" for member in fromlist or ()))
        return real_import(name, globals, locals, fromlist, level)

    def guarded_import_module(name: str, package: str | None = None) -> ModuleType:
        check(name)
        return real_import_module(name, package)

    vars(builtins)["__import__"] = guarded_import
    vars(importlib)["import_module"] = guarded_import_module
