import csv
from decimal import Decimal

from django import forms
from django.core.exceptions import ValidationError

from courseware.accounts.models import User
from courseware.courses.models import Role
from courseware.courses.people import Person

MAX_TYPED = 500
FIELDS = ("username", "first_name", "last_name", "student_id")


def _person(cells: list[str]) -> Person:
    if len(cells) > len(FIELDS):
        raise ValidationError("it has more than four parts")
    typed = dict(zip(FIELDS, cells, strict=False))
    try:
        User(**typed).clean_fields(exclude=["password", "locked_until"])
    except ValidationError as error:
        field, [problem, *_] = next(iter(error.message_dict.items()))
        raise ValidationError(f"{field.replace('_', ' ')}: {problem}") from error
    return Person(**typed, email=typed["username"] if "@" in typed["username"] else "")


class AddPeopleForm(forms.Form):
    people = forms.CharField(
        max_length=100_000,
        widget=forms.Textarea({"rows": 5}),
        help_text="One a line: username or email, first name, last name, student ID. "
        "Only the first is needed. Columns pasted from a spreadsheet work too.",
    )
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role)

    def clean_people(self) -> list[Person]:
        lines = self.cleaned_data["people"].splitlines()
        if len(lines) > MAX_TYPED:
            raise ValidationError(f"Add at most {MAX_TYPED} people at a time.")
        people, problems = [], []
        for number, line in enumerate(lines, start=1):
            separator = next((mark for mark in "\t;" if mark in line), ",")
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            try:
                if any(cells := [cell.strip() for cell in cells]):
                    people.append(_person(cells))
            except ValidationError as error:
                problems.append(f"Line {number}, {error.messages[0]}")
        if problems:
            raise ValidationError([*problems[:10], "Nobody was added."])
        return people


class MemberForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role)
    time_factor = forms.DecimalField(
        label="Standing extra time",
        min_value=Decimal(1),
        max_value=Decimal(10),
        decimal_places=2,
        help_text="1.5 gives half as long again, in every exam and timed quiz.",
    )
    active = forms.BooleanField(
        label="In the course", required=False, help_text="Dropping someone keeps their work."
    )
