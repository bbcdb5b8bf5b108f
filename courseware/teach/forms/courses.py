from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms

from courseware.accounts.models import User
from courseware.courses.models import Course, Role
from courseware.teach.forms.nested import Text
from courseware.teach.forms.widgets import LongSelect
from grader.authoring.course import MAX_DESCRIPTION


@cache
def _zones() -> list[tuple[str, str]]:
    named = sorted(zone for zone in available_timezones() if "/" in zone and "Etc" not in zone)
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *named]]


class CourseForm(forms.ModelForm[Course]):
    description = Text("Description", 3, max_length=MAX_DESCRIPTION)
    time_zone = forms.ChoiceField(
        choices=_zones,
        widget=LongSelect,
        help_text="Deadlines are typed, and days are counted, in this zone.",
    )

    class Meta:
        model = Course
        fields = ["title", "description", "time_zone"]


class NewCourseForm(CourseForm):
    description = None  # type: ignore[assignment]
    start = forms.ChoiceField(label="Start from", initial="bundled", required=False)
    days = forms.IntegerField(
        label="Days to move a copy's dates",
        help_text="364 is a year, with weekdays kept. Times of day stay as they are.",
        initial=364,
        required=False,
        min_value=-3660,
        max_value=3660,
    )

    class Meta(CourseForm.Meta):
        fields = ["title", "time_zone"]

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        taught = user.enrolments.filter(role=Role.INSTRUCTOR, active=True).select_related("course")
        self.own = {str(each.course_id): each.course for each in taught.order_by("-course_id")}
        self.fields["start"].choices = [  # type: ignore[attr-defined]
            ("bundled", "Introduction to Data Science"),
            ("empty", "An empty course"),
            *((key, f"A copy of {c} ({c.created:%b %Y})") for key, c in self.own.items()),
        ]
        if not self.own:
            del self.fields["days"]
