"""Text that every database takes.

PostgreSQL refuses NUL, and no database takes half of a surrogate pair, which JSON can carry. Either
can come in an address, a file or a program's output, so each parameter of each statement has them
replaced by the replacement character. A look-up then finds nothing, and a write still succeeds.
"""

import re
from collections.abc import Callable
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper

UNFIT = re.compile("[\0\ud800-\udfff]")


def storable(value: Any) -> Any:
    """The same, with every string in it fit to store and to show."""
    if isinstance(value, str):
        fit = (value.isascii() and "\0" not in value) or not UNFIT.search(value)
        return value if fit else UNFIT.sub("\ufffd", value)
    if type(value) in (list, tuple):
        return type(value)(map(storable, value))
    if isinstance(value, dict):
        return {storable(key): storable(each) for key, each in value.items()}
    return value


def _execute(execute: Callable[..., Any], sql: str, parameters: Any, *more: Any) -> Any:
    return execute(sql, storable(parameters), *more)


def guard(connection: BaseDatabaseWrapper, **_: object) -> None:
    if _execute not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _execute)
