"""Row locks, and the one order in which every transaction takes them.

    Job, Heartbeat, Course, Question, Task, Assessment, Enrolment, Rubric, Attempt

Skip any, but never go back, and take all the rows of one kind at once. A row's lock stands for
what hangs from it, which then needs none of its own:

- Course: its content, its members, and how many variants are wanted.
- Question: its versions and their variants. Task: its versions, and its submissions' results.
- Assessment: its rules, items, sittings and teams. A start only shares this lock.
- Enrolment: which attempts the student has, and their quotas.
- Attempt: its clock, slots, answers, devices and total.

Lock first and read afterwards, in another statement. One that has waited for a lock sees the
locked row as it now is, but every joined row as it was before the wait. These locks let others
go on inserting rows that refer to the locked one, which a plain FOR UPDATE would hold up.

On SQLite they do nothing: a transaction there holds the only write lock from its start.
"""

from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet

from courseware.prepared import Prepared


def lock_all(rows: QuerySet[Any]) -> None:
    """In order of id, until the transaction ends."""
    if connection.features.has_select_for_update:
        list(locking(rows).order_by("pk"))


def locking(rows: QuerySet[Any]) -> QuerySet[Any, Any]:
    """The query that takes the lock, for a `Prepared`."""
    return rows.select_for_update(no_key=True, of=["self"]).order_by().values_list("pk")


_by_id: dict[type[Model], Prepared[Any]] = {}


def lock_id(model: type[Model], pk: int) -> None:
    if connection.features.has_select_for_update:
        if model not in _by_id:
            _by_id[model] = Prepared(lambda at: locking(model._base_manager.filter(pk=at)), int)
        _by_id[model](pk)


def lock(*rows: Model) -> None:
    """One after another, as given. It does not refresh them."""
    for row in rows:
        lock_id(row._meta.model, row.pk)
