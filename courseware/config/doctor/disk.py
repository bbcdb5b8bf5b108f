"""Free space."""

import shutil
from pathlib import Path

from courseware.config.doctor.findings import Finding, broken, ok, warning

FULL_BYTES = 100 * 1024**2
LOW_BYTES = 1024**3


def room(folder: Path | str, mend: str, wanted: int = 0) -> Finding:
    free = shutil.disk_usage(folder).free
    if free >= LOW_BYTES + wanted:
        return ok(f"{folder} has {free / 1024**3:,.0f} GB free.")
    verdict = broken if free < FULL_BYTES else warning
    return verdict(f"{folder} has only {free >> 20:,} MB free.", mend)
