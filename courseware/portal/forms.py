"""Forms for getting in."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm

from courseware.accounts.models import User
from courseware.accounts.passwords import MAX_PASSWORD

PASSWORD_RULE = f"From 8 to {MAX_PASSWORD:,} characters, and not a common password."


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That username and password don't match. Check both and try again."
    }


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=60, widget=forms.TextInput({"autocomplete": "off", "autofocus": True})
    )


class NewAccountForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["first_name", "last_name", "username"]
        help_texts = {"username": "Use your university username or email address."}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["username"].widget.attrs["autofocus"] = False  # the names come first
        self.fields["password1"].help_text = PASSWORD_RULE
        self.fields["password2"].help_text = ""

    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])


class NewStudentForm(NewAccountForm):
    class Meta(NewAccountForm.Meta):
        fields = ["first_name", "last_name", "student_id", "username"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["last_name"].required = True
