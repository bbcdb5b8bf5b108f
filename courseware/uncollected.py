"""A rest for the garbage collector during work on a whole class.

Such work makes a million objects and no cycles. The collector would walk through them again and
again, and each time stop every thread of the process, an exam's saves too.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """Where threads overlap, the first to finish ends the rest, so it never goes on for long."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
