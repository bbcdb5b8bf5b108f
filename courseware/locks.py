"""Row locks, and the one order in which every transaction takes them.

    Job, Heartbeat, Course, usernames, Question, Task, Assessment, Enrolment, Rubric, Attempt

Skip any, but never go back, and take all the rows of one kind at once. A row's lock stands for
what hangs from it, which then needs none of its own:

- User, only while making a course, when no other is held: how many courses they have made.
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

from functools import cache
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet

from courseware.prepared import Prepared, Statement, together

USERNAMES = 7_001  # names an advisory lock


def _locking(rows: QuerySet[Any]) -> QuerySet[Any, Any]:
    return rows.select_for_update(no_key=True, of=["self"]).order_by("pk").values_list("pk")


@cache
def _by_id(model: type[Model], shared: bool) -> Prepared[Any]:
    return Prepared(lambda pk: _locking(model._base_manager.filter(pk=pk)), int, shared=shared)


def locking(model: type[Model], pk: int, shared: bool = False) -> Statement:
    """To be sent `together` with the reads that follow it."""
    return _by_id(model, shared).given(pk)


def lock_id(model: type[Model], pk: int) -> None:
    if connection.features.has_select_for_update:
        together(locking(model, pk))


def lock(*rows: Model) -> None:
    """One after another, as given, until the transaction ends. It does not refresh them."""
    for row in rows:
        lock_id(row._meta.model, row.pk)


def lock_all(rows: QuerySet[Any]) -> None:
    """In order of id."""
    if connection.features.has_select_for_update:
        list(_locking(rows))


def lock_usernames() -> None:
    """Keep free names free. They have no row to lock."""
    if connection.vendor == "postgresql":
        together(Statement("SELECT pg_advisory_xact_lock(%s)", [USERNAMES]))
