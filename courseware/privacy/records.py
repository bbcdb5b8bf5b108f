"""The tables of an export. A record is a heading for each value, and is shown as it stands."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.apps import apps
from django.db.models import Model, QuerySet
from django.utils.text import slugify

from courseware.accounts.models import User
from courseware.jobs.models import Job

Record = dict[str, Any]

# Models that hang from an account, with the columns that are no secret.
OF_ACCOUNT = {
    "accounts.Identity": ("University sign-in", "issuer subject name connected"),
    "api.Token": ("Personal tokens", "name created expires last_used"),
}
PROFILE = (
    "username first_name last_name email student_id date_joined last_login can_teach two_factor"
)


@dataclass(frozen=True)
class Chapter:
    """One page of the export."""

    title: str
    tables: dict[str, list[Record]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # digests, by path in the zip

    def add(self, title: str, records: Iterable[Record]) -> None:
        if listed := list(records):
            self.tables.setdefault(title, []).extend(listed)

    def attach(self, folder: str, number: int, name: str, digest: str) -> str:
        """Under a name that is safe to unpack on any system."""
        parts = [slugify(part, allow_unicode=True)[:40] for part in name.rsplit(".", 1)]
        path = f"files/{folder}-{number}-{'.'.join(filter(None, parts))}"
        self.files[path] = digest
        return path


def plain(rows: QuerySet[Any], columns: str) -> Iterator[Record]:
    """A column may follow keys, and is then headed by the last of them."""
    names = columns.split()
    headings = [name.split("__")[-2:][0].replace("_", " ").capitalize() for name in names]
    return (dict(zip(headings, row, strict=True)) for row in rows.values_list(*names))


def account(user: User) -> Chapter:
    chapter = Chapter("Account")
    chapter.add("Profile", plain(User.objects.filter(id=user.id), PROFILE))
    chapter.add("Courses", plain(user.enrolments.all(), "course__title role active time_factor"))
    models: dict[str, type[Model]] = {model._meta.label: model for model in apps.get_models()}
    for label, (title, columns) in OF_ACCOUNT.items():
        chapter.add(title, plain(models[label]._base_manager.filter(user=user), columns))
    typed = filter(None, (user.username, user.email.lower()))
    resets = Job.objects.filter(kind="password_reset", details__name__in=list(typed))
    chapter.add("Requests for a new password", plain(resets, "created"))
    return chapter
