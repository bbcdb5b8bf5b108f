"""Keeping attempts that start after a regrade, or during its switch, in step with it."""

from django.dispatch import receiver

from courseware.assessments.models import Assessment
from courseware.attempts.dealing import confirming
from courseware.attempts.models import Slot
from courseware.bank.models import Variant
from courseware.prepared import Prepared
from courseware.regrading.models import Regrade
from courseware.regrading.standing import dropped_from

_regraded = Prepared(
    lambda work: (
        Regrade.objects.filter(assessment=work, applied__isnull=False)
        .order_by()
        .values_list("question")
    ),
    int,
)


@receiver(confirming)
def amend(assessment: Assessment, slots: list[Slot], **_: object) -> None:
    """Its sender holds the assessment's lock, which a switch needs too."""
    if not (regraded := {question for (question,) in _regraded(assessment.id)}):
        return
    variants = Variant.objects.filter(version__question__in=regraded)
    dealt = variants.filter(id__in=[slot.variant_id for slot in slots])
    question_of = dict(dealt.values_list("id", "version__question"))
    current = assessment.course.questions.filter(id__in=regraded).values("current")
    fixed = Variant.objects.filter(version__in=current, version__generated=False, number=0)
    variant_of = dict(fixed.values_list("version__question", "id"))
    dropped = dropped_from(assessment)
    for slot in slots:
        if question := question_of.get(slot.variant_id):
            slot.variant_id = variant_of.get(question, slot.variant_id)
            slot.dropped = question in dropped
