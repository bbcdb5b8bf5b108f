"""Seeing a regrade through with nobody to read its preview, as a script or benchmark does."""

import time
from collections.abc import Callable
from functools import partial

from courseware.refusal import Refused
from courseware.regrading import deciding
from courseware.regrading.models import Regrade

_PAUSE = partial(time.sleep, 0.05)


def carry_out(regrade: Regrade, why: str, wait: Callable[[], None] = _PAUSE) -> Regrade:
    """Return once it is in force. Workers do the work, unless `wait` is `jobs.runner.drain`."""
    while True:
        wait()
        regrade.refresh_from_db()
        if regrade.applied:
            return regrade
        if regrade.state == Regrade.State.READY:
            deciding.apply(regrade.by, regrade, regrade.edition, why)
        elif not regrade.is_busy:
            raise Refused(regrade.notice or "The regrade was discarded.")
