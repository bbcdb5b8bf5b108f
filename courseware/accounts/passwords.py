"""The longest password that can be set. Django's own validators give the other rules."""

from django.core.exceptions import ValidationError

MAX_PASSWORD = 1024


class MaximumLengthValidator:
    def validate(self, password: str, user: object = None) -> None:
        if len(password) > MAX_PASSWORD:
            raise ValidationError(f"This password is too long. {self.get_help_text()}")

    def get_help_text(self) -> str:
        return f"A password has at most {MAX_PASSWORD:,} characters."
