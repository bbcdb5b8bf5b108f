"""Forms about an account's mail and password."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import SetPasswordForm

from courseware.accounts.models import User
from courseware.courses import people
from courseware.courses.models import Course
from courseware.portal.forms import NewStudentForm


def email_field() -> forms.EmailField:
    """Never filled in beforehand: an address that an instructor gave must not pass as one's own."""
    return forms.EmailField(
        label="Your email address",
        required=False,
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
        help_text="Optional. It lets you reset a forgotten password yourself.",
    )


class WelcomeForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, user: User, data: Any, ask_email: bool) -> None:
        super().__init__(user, data)
        self.fields["new_password1"].help_text = "At least 8 characters, and not a common password."
        if ask_email and settings.EMAIL_ENABLED:
            self.fields["email"] = email_field()


class JoinForm(NewStudentForm):
    def __init__(self, course: Course, data: Any) -> None:
        super().__init__(data)
        self.course = course
        if settings.EMAIL_ENABLED:
            self.fields["email"] = email_field()

    def validate_unique(self) -> None:
        self.instance.email = self.cleaned_data.get("email", "")
        if not people.giving_way(self.course, self.instance.username):
            super().validate_unique()


class ResetForm(forms.Form):
    name = forms.CharField(label="Username or email address", max_length=254)


class EmailForm(forms.Form):
    email = email_field()
    password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, initial={} if user.email_from_staff else {"email": user.email})
        self.user = user

    def clean_password(self) -> str:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")
        return ""
