"""Forms about an account's mail, password and second factor."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import SetPasswordForm

from courseware.accounts import two_factor
from courseware.accounts.backends import is_password
from courseware.accounts.models import User
from courseware.courses import people
from courseware.courses.models import Course
from courseware.portal.forms import PASSWORD_RULE, NewStudentForm
from courseware.rosters.recognising import Waiting
from courseware.ui.forms import refusals_on


def email_field() -> forms.EmailField:
    """Never filled in beforehand: an address that an instructor gave must not pass as one's own."""
    return forms.EmailField(
        label="Your email address",
        required=False,
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
        help_text="Optional. It lets you reset a forgotten password yourself.",
    )


def code_field(**attributes: object) -> forms.CharField:
    plain = {"autocomplete": "one-time-code", "autocapitalize": "off", "spellcheck": "false"}
    return forms.CharField(
        label="Code from your authenticator app",
        max_length=40,
        widget=forms.TextInput(plain | attributes),
        help_text="Or one of your recovery codes.",
    )


def check_second_factor(form: forms.Form, user: User) -> None:
    """Last of all, so that no code is spent on a form that comes back."""
    if not form.errors:
        with refusals_on(form):
            two_factor.check(user, form.cleaned_data["code"])


class WelcomeForm(SetPasswordForm):  # type: ignore[type-arg]
    """A sign-in code alone changes nothing on an account that has a second factor."""

    def __init__(self, user: User, data: Any, ask_email: bool) -> None:
        super().__init__(user, data)
        self.fields["new_password1"].help_text = PASSWORD_RULE
        if ask_email and settings.EMAIL_ENABLED:
            self.fields["email"] = email_field()
        if user.two_factor:
            self.fields["code"] = code_field()

    def clean(self) -> None:
        super().clean()
        if "code" in self.fields:
            check_second_factor(self, self.user)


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


class SecondFactorForm(forms.Form):
    code = code_field(autofocus=True)

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user

    def clean(self) -> None:
        check_second_factor(self, self.user)


class ProofForm(forms.Form):
    """Asks for the password. The view needs `proof.asks_who_you_are`, for those who have none."""

    def __init__(self, user: User, data: Any, **options: Any) -> None:
        forms.Form.__init__(self, data, **options)
        self.user = user
        if user.has_password:
            widget = forms.PasswordInput({"autocomplete": "current-password"})
            self.fields["password"] = forms.CharField(
                label="Your password", strip=False, widget=widget
            )

    def clean_password(self) -> str:
        if not is_password(self.user, self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")
        return ""


class EmailForm(ProofForm):
    email = email_field()

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(user, data, initial={} if user.email_from_staff else {"email": user.email})


class NewPasswordForm(ProofForm, SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, user: User, data: Any) -> None:
        super().__init__(user, data)
        self.fields["new_password1"].help_text = PASSWORD_RULE
        self.order_fields(["password"])


class NewAppForm(ProofForm):
    code = code_field(inputmode="numeric")
    code.help_text = "The six digits that it shows for Heldout."


class BothFactorsForm(ProofForm):
    code = code_field()

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(user, data)
        self.order_fields(["password"])

    def clean(self) -> None:
        check_second_factor(self, self.user)


class CoursesForm(forms.Form):
    def __init__(self, offered: list[Waiting], data: Any) -> None:
        super().__init__(data)
        self.fields["accounts"] = forms.TypedMultipleChoiceField(
            label="Your courses",
            choices=[(each.user.id, str(each)) for each in offered],
            initial=[each.user.id for each in offered],
            coerce=int,
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": "Tick at least one."},
        )
