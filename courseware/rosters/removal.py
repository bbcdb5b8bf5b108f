"""Removing accounts that were made for a roster row and turned out not to be needed."""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX

from courseware.accounts.models import User


def forget_unused(ids: list[int]) -> None:
    """Only those that an instructor made, that were never opened, and that are in no course."""
    unopened = User.objects.filter(id__in=ids, password__startswith=UNUSABLE_PASSWORD_PREFIX)
    unopened.filter(last_login=None, enrolments=None).exclude(asked_username="").delete()
