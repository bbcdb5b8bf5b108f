from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from courseware.courses.models import Course, Unit
from courseware.editing.teaching import weekly_work
from courseware.ui.forms import MomentField

TIMES = ("opens", "closes")


class WeeksForm(forms.Form):
    first = MomentField(label="The first unit opens")
    every = forms.IntegerField(label="Days between units", initial=7, min_value=0, max_value=365)
    due = forms.IntegerField(
        label="Days to do its work",
        help_text="Blank to leave the closing times.",
        initial=7,
        required=False,
        min_value=1,
        max_value=365,
    )

    def times(self, units: list[Unit]) -> Iterator[tuple[str, str]]:
        """Values for a ScheduleForm. Days are added on the wall clock."""
        data = self.cleaned_data
        for week, unit in enumerate(units):
            opens = timezone.make_naive(data["first"]) + timedelta(days=week * data["every"])
            yield f"opens-{unit.id}", opens.isoformat(timespec="minutes")
            if data["due"]:
                closes = opens + timedelta(days=data["due"])
                yield f"closes-{unit.id}", closes.isoformat(timespec="minutes")


class ScheduleForm(forms.Form):
    """Each field remembers what it first showed, so a save sets only what this person changed."""

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        self.units = list(course.units.filter(retired=False).defer("note", "images"))
        works = list(weekly_work(course).defer("loaded"))
        self.rows = []
        for unit in self.units:
            ours = [work for work in works if work.unit_id == unit.id]
            closings = {work.policy.closes for work in ours}
            shown = (unit.opens, closings.pop() if len(closings) == 1 else None)
            for time, initial in zip(TIMES, shown, strict=True):
                field = MomentField(required=False, initial=initial, show_hidden_initial=True)
                field.widget.attrs["aria-label"] = f"{unit} {time}"
                self.fields[f"{time}-{unit.id}"] = field
            self.rows.append((unit, ours, [self[f"{time}-{unit.id}"] for time in TIMES]))

    def changes(self) -> dict[int, dict[str, datetime | None]]:
        changed: dict[int, dict[str, datetime | None]] = {}
        for name in self.changed_data:
            time, _, unit = name.partition("-")
            changed.setdefault(int(unit), {})[time] = self.cleaned_data[name]
        return changed
