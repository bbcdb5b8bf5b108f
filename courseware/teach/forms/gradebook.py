"""Forms for typing in and importing marks, hand-entered columns and final marks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from courseware.courses.models import Course, Enrolment
from courseware.gradebook import entering, importing, reading
from courseware.gradebook.columns import Column
from courseware.gradebook.models import HandColumn
from courseware.gradebook.typed import Typed
from courseware.refusal import Refused
from courseware.ui.paging import PAGE
from grader.authoring.scheme import Scheme

UNCOUNTED = " "  # no category's title is blank


def _numbers(texts: Sequence[str]) -> list[int]:
    return [int(text) for text in texts if text.isdecimal() and len(text) < 19]


class ReasonForm(forms.Form):
    reason = forms.CharField(
        max_length=entering.MAX_REASON,
        required=False,
        help_text="Kept with each change and in the audit trail. Students don't see it.",
    )


@dataclass
class Line:
    """One student's row of the grid."""

    student: Enrolment
    text: str
    was: str  # the text that the page was drawn with
    revision: int
    problem: str = ""


class GridForm(ReasonForm):
    """Only a cell whose text was changed is saved, so two people can share a column."""

    def __init__(
        self,
        data: QueryDict | None,
        column: Column,
        people: Sequence[Enrolment],
        standing: Mapping[int, Typed],
    ) -> None:
        super().__init__(data)
        self.column, self.changes = column, list[entering.Change]()
        self.lines = []
        for student in people:
            text = reading.text_of(standing[student.id].value)
            line = Line(student, text, text, standing[student.id].revision)
            if data is not None:
                line.text, line.was = (data.get(f"{n}-{student.id}", "") for n in ("mark", "was"))
                line.revision = sum(_numbers([data.get(f"revision-{student.id}", "")]))
            self.lines.append(line)

    @staticmethod
    def posted_for(data: QueryDict, people: QuerySet[Enrolment]) -> list[Enrolment]:
        return list(people.filter(id__in=_numbers(data.getlist("student"))[:PAGE]))

    def clean(self) -> None:
        for line in (line for line in self.lines if line.text.strip() != line.was):
            try:
                value = reading.read(line.text, self.column.possible)
                self.changes.append(entering.Change(line.student, value, line.revision))
            except reading.Unusable as error:
                line.problem = str(error)
        if any(line.problem for line in self.lines):
            raise forms.ValidationError("Some marks can't be read, so nothing was saved.")

    def save(self, by: Enrolment) -> int:
        try:
            return entering.enter(by, self.column, self.changes, self.cleaned_data["reason"])
        except entering.Conflict as conflict:
            for line in self.lines:
                if theirs := conflict.theirs.get(line.student.id):
                    line.was, line.revision = reading.text_of(theirs.value), theirs.revision
                    line.problem = f"It is now {line.was or 'blank'}. Save again to replace that."
            raise


class UploadForm(forms.Form):
    file = forms.FileField(
        help_text="CSV or xlsx, with a column of usernames, emails, student IDs or full names, "
        "and a column of marks."
    )


class MappingForm(ReasonForm):
    fingerprint = forms.CharField()
    skip_unmatched = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict | None, sheet: importing.Sheet) -> None:
        super().__init__(data)
        self.sheet = sheet

    def places(self, query: QueryDict) -> tuple[int | None, int | None]:
        """The file's columns of students and of marks: as chosen, or else as found."""

        def place(name: str, found: int | None) -> int | None:
            chosen = _numbers(query.getlist(name))
            return chosen[0] if chosen and chosen[0] < len(self.sheet.table.header) else found

        return place("who", self.sheet.who), place("mark", self.sheet.mark)

    def save(self, by: Enrolment, column: Column, found: importing.Preview) -> int:
        if found.problems:
            raise Refused("Correct the file's problems first. Nothing was saved.")
        if found.fingerprint != self.cleaned_data["fingerprint"]:
            raise Refused("Some marks changed meanwhile, so nothing was saved. Look again below.")
        if found.unmatched and not self.cleaned_data["skip_unmatched"]:
            raise Refused("Agree to leave out the rows that fit no student. Nothing was saved.")
        return entering.enter(by, column, found.changes, self.cleaned_data["reason"])


class HandColumnForm(forms.Form):
    title = forms.CharField(max_length=200)
    points = forms.DecimalField(
        label="Out of", min_value=Decimal("0.01"), max_value=Decimal(10_000), decimal_places=4
    )
    category = forms.ChoiceField()
    released = forms.BooleanField(label="Students see their marks in it", required=False)

    def __init__(self, data: QueryDict | None, column: HandColumn, course: Course) -> None:
        initial = {"title": column.title, "released": column.released}
        initial["points"] = column.points and f"{column.points.normalize():f}"
        initial["category"] = column.category if column.counts else UNCOUNTED
        super().__init__(data, initial=initial)
        self.column = column
        titles = [category.title for category in Scheme.model_validate(course.scheme).categories]
        first = ("", "Choose…" if titles else "The total")
        choices = [first, *((title, title) for title in titles), (UNCOUNTED, "Nothing")]
        self.fields["category"] = forms.ChoiceField(
            label="Counts in", choices=choices, required=bool(titles)
        )

    def filled(self) -> HandColumn:
        data, column = self.cleaned_data, self.column
        column.title, column.points, column.released = (
            data["title"],
            data["points"],
            data["released"],
        )
        column.category, column.counts = data["category"].strip(), data["category"] != UNCOUNTED
        return column


class FinalsForm(ReasonForm):
    DONE: Mapping[str, str] = {
        "lock": "Locked",
        "release": "Released",
        "hide": "Hid",
        "unlock": "Unlocked",
    }

    action = forms.ChoiceField(choices=list(DONE.items()))
    scope = forms.ChoiceField(choices=[("everyone", "Everyone"), ("ticked", "Those ticked")])
    unfinished_too = forms.BooleanField(required=False)

    @property
    def ticked(self) -> list[int]:
        data: Any = self.data
        return _numbers(data.getlist("student"))[:PAGE] if self.is_bound else []

    def chosen(self, people: QuerySet[Enrolment]) -> list[Enrolment]:
        if self.cleaned_data["scope"] == "everyone":
            if self.ticked:
                raise Refused("Students are ticked, but “everyone” is chosen. Nothing was changed.")
            return list(people)
        if not self.ticked:
            raise Refused("Tick at least one student. Nothing was changed.")
        return list(people.filter(id__in=self.ticked))
