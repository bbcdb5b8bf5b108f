"""Forms for holding an exam."""

from django import forms

from courseware.teach.forms.assessments import ReasonForm

MAX_MINUTES = 600


class ConditionsForm(forms.Form):
    open_book = forms.BooleanField(
        label="Open-book",
        required=False,
        help_text="Otherwise students reach no other page of the site until they hand in.",
    )
    approve_devices = forms.BooleanField(
        label="A second device needs approval",
        required=False,
        help_text="Either way, the invigilator sees it.",
    )
    room = forms.CharField(
        label="The room's network",
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 3}),
        help_text="Addresses, or ranges such as 192.0.2.0/24, one a line. Blank admits any.",
    )


class MinutesForm(forms.Form):
    minutes = forms.IntegerField(min_value=1, max_value=MAX_MINUTES)
    why = ReasonForm.base_fields["why"]


class AnnouncementForm(forms.Form):
    text = forms.CharField(label="Message", max_length=500, widget=forms.Textarea({"rows": 3}))
