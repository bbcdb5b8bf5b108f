from typing import Any

from django import forms

from courseware.courses.models import Course
from courseware.editing.transfers import MAX_VARIANTS
from courseware.teach.forms.editing import USES


class UnitChoosing(forms.Form):
    no_unit = ""

    def __init__(self, data: Any, files: Any, course: Course, prefix: str) -> None:
        super().__init__(data, files, prefix=prefix)
        units = course.units.filter(retired=False).values_list("slug", "title")
        self.fields["unit"].choices = [("", self.no_unit), *units]  # type: ignore[attr-defined]


class BankForm(UnitChoosing):
    no_unit = "One named after the file"

    file = forms.FileField(
        label="Question bank",
        help_text="GIFT, Aiken, Moodle XML, or a Canvas QTI zip or cartridge.",
    )
    unit = forms.ChoiceField(label="Into the unit", required=False)
    use = forms.ChoiceField(
        label="Use its questions in", choices=[pair for pair in USES.items() if pair[0] != "both"]
    )


class ZipForm(forms.Form):
    file = forms.FileField(label="Course zip", help_text="A course folder, as downloaded here.")
    overwrite = forms.BooleanField(
        label="Let it replace what was edited in the browser", required=False
    )


class ExportForm(UnitChoosing):
    no_unit = "Every unit"

    unit = forms.ChoiceField(label="Unit", required=False)
    variants = forms.IntegerField(
        label="Variants of each generator", min_value=1, max_value=MAX_VARIANTS, initial=5
    )
