import re
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from courseware.assessments.models import Assessment, Sitting
from courseware.courses.models import Enrolment
from courseware.courses.people import students
from courseware.exact import rounded
from courseware.ui.forms import MomentField

RELEASES = [
    ("", "The usual for its purpose"),
    ("handed_in", "On handing in"),
    ("closed", "Once closed for everyone"),
    ("manual", "When I release them"),
]
LATE_STEP = re.compile(r"\s*(\d{1,3})\s*(?:days?)?\s*:\s*(\d{1,3}(?:\.\d\d?)?)\s*%?\s*")
SECTION = re.compile(r"\s*(.+?)\s*:\s*(\d{1,4})\s*")


def _count(label: str, help_text: str = "Blank for no limit.", **more: Any) -> forms.IntegerField:
    options: dict[str, Any] = {"required": False, "min_value": 1, "max_value": 10_000} | more
    return forms.IntegerField(label=label, help_text=help_text, **options)


def _release(label: str) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=label, choices=RELEASES, required=False, empty_value=None)


def _pairs(text: str, shape: re.Pattern[str], example: str) -> list[tuple[str, ...]]:
    matches = [shape.fullmatch(part) for part in text.split(";") if part.strip()]
    if not all(matches):
        raise ValidationError(f"Write it like this: {example}")
    return [match.groups() for match in matches if match]


class RulesForm(forms.Form):
    """Its fields, but for `published`, are those of a Policy."""

    published = forms.BooleanField(label="Students can see it", required=False)
    opens = MomentField(required=False)
    closes = MomentField(required=False)
    late = forms.CharField(
        label="Late work",
        required=False,
        max_length=400,
        help_text="Days late and the penalty, as in 1: 10%; 3: 25%",
    )
    minutes = _count("Time limit in minutes")
    sections = forms.CharField(
        required=False,
        max_length=4000,
        help_text="Titles and minutes, as in Theory: 30; Models: 60",
    )
    attempts = _count("Attempts", "Blank for no limit, or for one at an exam.")
    counts = forms.ChoiceField(
        label="Attempt that counts", choices=[("best", "The best"), ("latest", "The latest")]
    )
    wrong_penalty = forms.DecimalField(
        label="Negative marking, %",
        min_value=0,
        max_value=100,
        decimal_places=2,
        help_text="Of a question's points, lost for a wrong answer in attempts started from now.",
    )
    access_code = forms.CharField(required=False, max_length=40, help_text="Needed to start.")
    team_size = _count(
        "Largest team", "For a project, or untimed model tasks.", required=True, max_value=20
    )
    submissions = _count("Submissions to each task")
    submissions_a_day = _count("Submissions a day", "Bounds what public scores can reveal.")
    submissions_a_minute = _count("Runs a minute", "Checks count too.", required=True)
    release_marks = _release("Release marks")
    release_keys = _release("Release keys")
    release_solutions = _release("Release solutions")

    def __init__(self, data: Any, assessment: Assessment) -> None:
        policy = assessment.policy
        initial = dict(policy) | {
            "published": assessment.published,
            "wrong_penalty": rounded(policy.wrong_penalty * 100),
            "late": "; ".join(f"{s.days}: {rounded(s.penalty * 100):f}%" for s in policy.late),
            "sections": "; ".join(f"{s.title}: {s.minutes}" for s in policy.sections),
        }
        super().__init__(data, initial=initial)
        self.section_count = len(policy.sections)
        if not policy.sections:
            del self.fields["sections"]

    def _to_the_second(self, name: str) -> datetime | None:
        """The form shows whole minutes. A time left as shown keeps its seconds."""
        typed: datetime | None = self.cleaned_data[name]
        held: datetime | None = self.initial[name]
        same = typed and held and timedelta(0) <= held - typed < timedelta(minutes=1)
        return held if same else typed

    def clean_opens(self) -> datetime | None:
        return self._to_the_second("opens")

    def clean_closes(self) -> datetime | None:
        return self._to_the_second("closes")

    def clean_wrong_penalty(self) -> Decimal:
        return Decimal(self.cleaned_data["wrong_penalty"]) / 100

    def clean_late(self) -> list[dict[str, object]]:
        steps = _pairs(self.cleaned_data["late"], LATE_STEP, "1: 10%; 3: 25%")
        return [{"days": int(days), "penalty": Decimal(lost) / 100} for days, lost in steps]

    def clean_sections(self) -> list[dict[str, object]]:
        sections = _pairs(self.cleaned_data["sections"], SECTION, "Theory: 30; Models: 60")
        if len(sections) != self.section_count:
            raise ValidationError(f"Its questions are divided among {self.section_count} sections.")
        return [{"title": title, "minutes": int(minutes)} for title, minutes in sections]


class ExtensionForm(forms.Form):
    closes = MomentField(label="Own closing time", required=False)
    minutes = _count("Extra minutes", "", min_value=0)
    attempts = _count("Extra attempts", "", min_value=0)
    sitting = forms.ModelChoiceField(Sitting.objects.none(), empty_label=None)
    why = forms.CharField(label="Reason", max_length=500)

    def __init__(self, data: Any, assessment: Assessment, **options: Any) -> None:
        super().__init__(data, **options)
        if assessment.sittings.exists():
            self.fields["sitting"].queryset = assessment.sittings.all()  # type: ignore[attr-defined]
        else:
            del self.fields["sitting"]


class SittingForm(forms.ModelForm[Sitting]):
    opens = MomentField()
    closes = MomentField()
    named = forms.CharField(
        label="Candidates",
        required=False,
        max_length=500_000,
        widget=forms.Textarea({"rows": 4}),
        help_text="Usernames or student IDs, one a line. Leave it blank for the whole class.",
    )

    class Meta:
        model = Sitting
        fields = ["title", "opens", "closes"]

    def clean_named(self) -> list[Enrolment]:
        everyone = students(self.instance.assessment.course)
        known = {s.user.student_id.lower(): s for s in everyone} | {
            s.user.username: s for s in everyone
        }
        names = self.cleaned_data["named"].lower().replace(",", " ").replace(";", " ").split()
        if unknown := [name for name in names if name not in known]:
            raise ValidationError(f"No student of this course is called {', '.join(unknown[:10])}.")
        self.instance.everyone = not names
        return [known[name] for name in names]


class ReasonForm(forms.Form):
    why = forms.CharField(label="Reason", max_length=500)
