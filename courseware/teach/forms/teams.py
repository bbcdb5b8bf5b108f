from typing import Any

from django import forms
from django.http import QueryDict

from courseware.assessments.models import Assessment, Team
from courseware.assessments.teams import MAX_NAME
from courseware.courses.names import Alphabetic
from courseware.teach.forms.widgets import LongSelect


class MoveForm(forms.Form):
    team = forms.ModelChoiceField(
        Team.objects.none(), required=False, empty_label="No team", widget=LongSelect
    )
    name = forms.CharField(label="Or a new team called", required=False, max_length=MAX_NAME)
    why = forms.CharField(label="Reason", required=False, max_length=500)

    def __init__(self, data: QueryDict | None, assessment: Assessment, **options: Any) -> None:
        super().__init__(data, **options)
        teams = assessment.teams.order_by(Alphabetic("name"), "id")
        self.fields["team"].queryset = teams  # type: ignore[attr-defined]
