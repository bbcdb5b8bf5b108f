"""Forms for rosters and for sending marks back."""

from collections.abc import Sequence
from typing import Any

from django import forms

from courseware.exact import rounded
from courseware.gradebook.export import Heading, title_of
from courseware.rosters.exporting import LEAVE_OUT, NEW
from courseware.rosters.headings import DETAILS, Mapping
from courseware.rosters.models import Upload
from courseware.rosters.systems.contract import Existing
from courseware.teach.forms.widgets import LongSelect

OFFERED = 60  # columns; people's details come first in every export


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Roster file",
        help_text="An export of Canvas, Moodle, Blackboard or Brightspace, or your own "
        "spreadsheet. You see what would change first.",
    )


class MappingForm(forms.Form):
    def __init__(self, upload: Upload, data: Any) -> None:
        super().__init__(data, initial=upload.mapping)
        columns = [
            (at, f"{heading or f'Column {at + 1}'}{f' ({example})' if example else ''}")
            for at, (heading, example) in enumerate(upload.columns)
            if at < OFFERED or at in (upload.mapping or {}).values()
        ]
        for detail, label in DETAILS.items():
            self.fields[detail] = forms.TypedChoiceField(
                label=label,
                choices=[("", "Not in the file"), *columns],
                coerce=int,
                empty_value=None,
                required=False,
            )

    @property
    def mapping(self) -> Mapping:
        return {detail: at for detail, at in self.cleaned_data.items() if at is not None}


def _label(there: Existing, column: Heading) -> str:
    differs = there.possible and there.possible != column.possible
    return there.title + (f", scaled to {rounded(there.possible or 0):f}" if differs else "")


class ExportForm(forms.Form):
    zero_for_missing = forms.BooleanField(
        label="Write 0 for work that was never handed in", required=False
    )

    def __init__(
        self,
        columns: Sequence[Heading],
        theirs: list[Existing],
        proposed: dict[str, str],
        data: Any,
    ) -> None:
        super().__init__(data, initial={"zero_for_missing": True, **proposed})
        for column in columns:
            existing = [(there.heading, _label(there, column)) for there in theirs]
            self.fields[column.key] = forms.ChoiceField(
                widget=LongSelect,
                label=title_of(column.title, column.possible),
                choices=[(NEW, "A new column"), (LEAVE_OUT, "Leave it out"), *existing],
            )
