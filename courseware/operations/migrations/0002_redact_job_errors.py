"""Errors were stored as they were raised, and some were copied to rows that staff read."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Value
from django.db.models.functions import Replace

from courseware.redaction import of_job_error

FOR_USERS = ("Refused: ", "AuthorError: ")
SOUGHT = 1000  # characters at the end of an error: SQLite refuses a long pattern
COPIES = {
    "jobs.Job": "error",
    "bank.QuestionVersion": "error",
    "bank.TaskVersion": "error",
    "courses.AuditEntry": "why",
    "datatasks.Draft": "error",
    "regrading.Regrade": "notice",
    "rosters.Upload": "problem",
}


def redact(apps: Apps, schema_editor: object) -> None:
    raised = apps.get_model("jobs.Job").objects.filter(error__regex=r"^\w+: ")
    for raw in set(raised.values_list("error", flat=True)):
        if not raw.startswith(FOR_USERS) and (safe := of_job_error(raw)) != raw:
            for model, column in COPIES.items():
                ending = {f"{column}__endswith": raw[-SOUGHT:]}
                rows = apps.get_model(model).objects.filter(**ending)
                rows.update(**{column: Replace(column, Value(raw), Value(safe))})


class Migration(migrations.Migration):
    dependencies = [
        ("operations", "0001_initial"),
        ("jobs", "0001_initial"),
        ("bank", "0002_exact_json"),
        ("courses", "0002_exact_json"),
        ("datatasks", "0002_exact_json"),
        ("regrading", "0002_exact_json"),
        ("rosters", "0001_initial"),
    ]

    operations = [migrations.RunPython(redact, migrations.RunPython.noop)]
