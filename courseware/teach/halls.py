"""The exam and the sitting that an invigilator's page is about."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from courseware.assessments.models import Assessment, Purpose, Sitting
from courseware.courses.models import Enrolment
from courseware.invigilation.room import sitting_now


@dataclass(frozen=True)
class Hall:
    exam: Assessment
    sitting: Sitting | None
    sittings: list[Sitting]

    @property
    def query(self) -> str:
        return f"sitting={self.sitting.id}" if self.sitting else ""

    def url(self, name: str) -> str:
        path = reverse(f"teach:{name}", args=[self.exam.course_id, self.exam.slug])
        return f"{path}?{self.query}" if self.sitting else path


def find_exam(me: Enrolment, slug: str) -> Assessment:
    return get_object_or_404(me.course.assessments.defer("loaded"), slug=slug, purpose=Purpose.EXAM)


def find_hall(request: HttpRequest, me: Enrolment, slug: str) -> Hall:
    exam = find_exam(me, slug)
    sittings = list(exam.sittings.all())
    if not (named := request.GET.get("sitting")):
        return Hall(exam, sitting_now(exam, sittings, timezone.now()), sittings)
    for sitting in sittings:
        if str(sitting.id) == named:
            return Hall(exam, sitting, sittings)
    raise Http404
