"""Homework used to deal odd places too, so exams begin beyond the last that it has dealt."""

from typing import Any

from django.db import migrations
from django.db.models import Max


def mark_out(apps: Any, _: object) -> None:
    questions = apps.get_model("bank", "Question").objects
    questions.filter(versions__use__in=["graded", "both"]).update(exam_from=0)
    met = apps.get_model("attempts", "Slot").objects.filter(
        attempt__assessment__purpose="homework",
        variant__version__generated=True,
        variant__number__isnull=False,
    )
    last = met.order_by().values_list("variant__version__question").annotate(Max("variant__number"))
    for question, number in list(last):
        questions.filter(id=question).update(exam_from=number + 1)


class Migration(migrations.Migration):
    dependencies = [("attempts", "0002_exact_json"), ("bank", "0002_exact_json")]
    operations = [migrations.RunPython(mark_out, migrations.RunPython.noop)]
