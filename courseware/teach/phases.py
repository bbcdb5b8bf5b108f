"""Where an assessment stands in its life, for a student with no extra time."""

from datetime import datetime
from typing import NamedTuple

from courseware.assessments.models import Assessment
from courseware.assessments.windows import Window


class Phase(NamedTuple):
    name: str
    tone: str
    window: Window


def phase(assessment: Assessment, windows: list[Window], now: datetime) -> Phase:
    window = next((each for each in windows if not each.has_ended(now)), windows[-1])
    if not assessment.published:
        return Phase("Hidden", "", window)
    if not window.has_opened(now):
        return Phase("Scheduled", "busy", window)
    if window.has_ended(now):
        return Phase("Closed", "", window)
    late = window.closes is not None and window.closes < now
    return Phase("Taking late work", "warn", window) if late else Phase("Open", "good", window)
