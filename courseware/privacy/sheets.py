"""Keeping an uploaded sheet of marks, which lists a whole class, no longer than it is needed."""

from datetime import timedelta

from django.utils import timezone

from courseware import files
from courseware.privacy import stored
from courseware.privacy.models import Sheet

KEPT = timedelta(days=1)


def keep(content: bytes) -> str:
    digest = files.put(content)
    Sheet.objects.update_or_create({"uploaded": timezone.now()}, file=digest)
    return digest


def discard_old() -> None:
    old = Sheet.objects.filter(uploaded__lt=timezone.now() - KEPT)
    if digests := set(old.values_list("file", flat=True)):
        with stored.deleting(digests):
            old.delete()
