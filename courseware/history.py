"""Rows that record what happened, and so are written once."""

from typing import Any, NoReturn

from django.db import models


class AppendOnly(models.Model):
    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A stored {self._meta.verbose_name} is never changed.")
        super().save(**options)

    def delete(self, *args: Any, **options: Any) -> NoReturn:
        raise TypeError(f"A stored {self._meta.verbose_name} is never deleted.")
