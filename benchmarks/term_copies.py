"""Growing the class by copying the model students' rows with bulk SQL.

Whatever a table gains while the models work is theirs. Each copy adds one offset to the ids of a
table and to every foreign key that names such a row, so it is a whole, separate group of students.
"""

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max
from term_course import MODELS

_SUFFIX = "{} || '-' || copy"
_NUDGE = "{} * (1 + copy / 1000.0)"  # or a leaderboard would be ten long ties
_SCORES = [f"{side}_{end}" for side in ("public", "private") for end in ("score", "low", "high")]

# The tables to copy, each with the columns that must differ between copies.
TABLES = {
    "accounts.User": dict.fromkeys(("username", "last_name", "student_id"), _SUFFIX)
    | {"email": "copy || {}"},
    "courses.Enrolment": {"seat": f"{{}} + copy * {MODELS}"},
    "rosters.Listing": dict.fromkeys(("username", "student_id"), _SUFFIX) | {"email": "copy || {}"},
    "assessments.Team": dict.fromkeys(("name", "code"), _SUFFIX),
    "assessments.TeamMember": {},
    "attempts.Attempt": {},
    "attempts.Slot": {},
    "attempts.Answer": {},
    "attempts.Event": {},
    "attempts.PracticeAnswer": {},
    "grading.Submission": {"job_id": "NULL"},
    "grading.Result": dict.fromkeys((*_SCORES, "public_merit"), _NUDGE),
    "marking.Ticket": {"code": _SUFFIX},
    "marking.Verdict": {},
    "marking.Review": {},
    "projects.Upload": {},
    "projects.Scorecard": {},
    "invigilation.Paper": {"code": _SUFFIX},
}


def last_ids():
    models = map(apps.get_model, TABLES)
    return {model: model.objects.aggregate(last=Max("id"))["last"] or 0 for model in models}


class Copier:
    """`before` and `after` are the `last_ids` on either side of the models' work."""

    def __init__(self, before, after):
        self.before, self.after, self.groups = before, after, 1

    def _value(self, model, field, last):
        column = f'"{field.column}"'
        if change := TABLES[model._meta.label].get(field.column):
            return change.format(column)
        named = model if field.primary_key else field.related_model
        if named not in last:
            return column
        low, high = self.before[named], self.after[named]
        offset = f"{last[named] - low} + (copy - {self.groups}) * {high - low}"
        return f"CASE WHEN {column} > {low} THEN {column} + {offset} ELSE {column} END"

    def grow_to(self, students):
        groups, last = students // MODELS, last_ids()
        if groups <= self.groups:
            return
        copies = ", ".join(f"({n})" for n in range(self.groups, groups))
        on_postgresql = connection.vendor == "postgresql"
        with (
            connection.constraint_checks_disabled(),
            transaction.atomic(),
            connection.cursor() as cursor,
        ):
            if on_postgresql:
                cursor.execute("SET LOCAL session_replication_role = replica")  # likewise
            for model in last:
                table, fields = model._meta.db_table, model._meta.concrete_fields
                names = ", ".join(f'"{field.column}"' for field in fields)
                values = ", ".join(self._value(model, field, last) for field in fields)
                cursor.execute(
                    f"WITH copies(copy) AS (VALUES {copies}) INSERT INTO {table} ({names}) "
                    f"SELECT {values} FROM copies CROSS JOIN {table} "
                    f"WHERE id > {self.before[model]} AND id <= {self.after[model]}"
                )
            for statement in connection.ops.sequence_reset_sql(no_style(), list(last)):
                cursor.execute(statement)
        if on_postgresql:
            with connection.cursor() as cursor:
                cursor.execute("VACUUM ANALYZE")  # as autovacuum would have, over a term
        self.groups = groups
