"""Homework used to deal the lower half of a pool, and exams the upper half once it was stocked.

So exams now begin beyond the last place that homework has dealt, and homework stops short of the
first that an exam has, which may be on a paper that is yet to be sat.
"""

from typing import Any

from django.db import migrations
from django.db.models import F, Max, Min
from django.db.models.functions import Greatest

LEAST_HALF = 3  # an exam that dealt a lower place shared the whole pool already


def mark_out(apps: Any, _: object) -> None:
    questions = apps.get_model("bank", "Question").objects
    questions.filter(versions__use__in=["graded", "both"]).update(exam_from=0)
    slots = apps.get_model("attempts", "Slot").objects.order_by()
    dealt = slots.filter(variant__version__generated=True, variant__number__isnull=False)
    met = dealt.values_list("variant__version__question")
    homework = met.filter(attempt__assessment__purpose="homework")
    for question, last in list(homework.annotate(Max("variant__number"))):
        questions.filter(id=question).update(exam_from=last + 1)
    exams = met.filter(attempt__assessment__purpose="exam", attempt__student__role="student")
    for question, first in list(exams.annotate(Min("variant__number"))):
        if first >= LEAST_HALF:
            shared = questions.filter(id=question, exam_from__isnull=False)
            shared.update(homework_below=Greatest(F("exam_from"), first))


class Migration(migrations.Migration):
    dependencies = [("attempts", "0002_exact_json"), ("bank", "0002_exact_json")]
    operations = [migrations.RunPython(mark_out, migrations.RunPython.noop)]
