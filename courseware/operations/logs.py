"""The format of the log. Every entry starts a line, and every further line of it is indented."""

import logging
import threading
import traceback
from collections.abc import Iterator
from copy import copy
from typing import Any

from courseware.redaction import HIDDEN, of_exception, scrubbed

LONGEST_CHAIN = 8
FRAMES = 40


def page_of(request: Any) -> str:
    """The request's address with its ids, but with no text that the visitor chose."""
    match = getattr(request, "resolver_match", None)
    if match is None:
        return "(no page)"
    ids = [f"{name}={value}" for name, value in match.kwargs.items() if isinstance(value, int)]
    return " ".join([f"/{match.route}", *ids])


def _chain(error: BaseException | None) -> list[BaseException]:
    """The first cause first."""
    found: list[BaseException] = []
    while error is not None and len(found) < LONGEST_CHAIN:
        found.insert(0, error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return found


def _trace(error: BaseException) -> Iterator[str]:
    for number, each in enumerate(_chain(error)):
        yield "That led to:" if number else "Traceback (most recent call last):"
        for frame in traceback.extract_tb(each.__traceback__, limit=-FRAMES):
            yield scrubbed(f'  File "{frame.filename}", line {frame.lineno}, in {frame.name}')
        yield of_exception(each)


def _told(value: object) -> object:
    return of_exception(value) if isinstance(value, BaseException) else value


def _message(record: logging.LogRecord, error: BaseException | None) -> str:
    if hasattr(record, "request") and hasattr(record, "status_code"):  # Django's, about a response
        request = record.request
        return f"{record.status_code} for {getattr(request, 'method', '')} {page_of(request)}"
    record.msg = _told(record.msg)
    if isinstance(record.args, tuple):
        record.args = tuple(map(_told, record.args))
    try:
        message = record.getMessage()
    except TypeError, ValueError, KeyError:  # logging's own complaint would print the arguments
        return str(record.msg)
    for each in _chain(error):  # libraries often repeat the exception in their own words
        for quoted in filter(None, (repr(each), str(each))):
            message = message.replace(quoted, HIDDEN) if len(quoted) > 3 else message
    return message


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        error = record.exc_info[1] if record.exc_info else None
        message = scrubbed(_message(copy(record), error))
        entry = f"{self.formatTime(record)} {record.levelname} {record.name}: {message}"
        return "\n  ".join([entry, *(_trace(error) if error else ())])


def log_thread_failure(failure: threading.ExceptHookArgs) -> None:
    """Python's own hook would print the exception whole."""
    if failure.exc_type is not SystemExit:
        logging.getLogger(__name__).error("A thread failed", exc_info=failure.exc_value)
