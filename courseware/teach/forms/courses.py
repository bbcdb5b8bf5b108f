from functools import cache
from zoneinfo import available_timezones

from django import forms

from courseware.courses.models import Course


@cache
def _zones() -> list[tuple[str, str]]:
    named = sorted(zone for zone in available_timezones() if "/" in zone and "Etc" not in zone)
    return [(zone, zone.replace("_", " ")) for zone in ["UTC", *named]]


class CourseForm(forms.ModelForm[Course]):
    time_zone = forms.ChoiceField(
        choices=_zones, help_text="Deadlines are typed, and days are counted, in this zone."
    )

    class Meta:
        model = Course
        fields = ["title", "description", "time_zone"]
        widgets = {"description": forms.Textarea({"rows": 3})}


class NewCourseForm(CourseForm):
    bundled = forms.BooleanField(
        label="Start with Introduction to Data Science",
        help_text="Its units, questions, quizzes and model tasks, on data drawn for this course.",
        required=False,
        initial=True,
    )

    class Meta(CourseForm.Meta):
        fields = ["title", "time_zone"]
