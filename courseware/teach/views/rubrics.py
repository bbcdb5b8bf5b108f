"""Changing a rubric, and overriding the points of one answer."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils import timezone

from courseware.courses.access import staff
from courseware.courses.models import Enrolment
from courseware.exact import rounded
from courseware.marking import overrides, revising
from courseware.marking.models import Rubric
from courseware.teach.forms.marking import OverrideForm, RubricForm
from courseware.teach.pages import form_page
from courseware.teach.views.marking import find_slot
from courseware.ui.forms import posted, refusals_on


@staff
def rubric(request: HttpRequest, me: Enrolment, rubric_id: int) -> HttpResponse:
    found = get_object_or_404(Rubric, id=rubric_id, assessment__course=me.course)
    form, effect, previewed = RubricForm(posted(request), found), None, ""
    back = reverse("teach:pile", args=[me.course_id, found.assessment.slug, found.question.slug])
    if form.is_valid():
        edits, data = form.edits(), form.cleaned_data
        effect = revising.preview(found, edits)
        previewed = revising.stamp(edits, effect)
        if not effect.reached or request.POST.get("previewed") == previewed:
            with refusals_on(form):
                moved = len(revising.change(me, found, edits, data["revision"], data["why"]).moved)
                messages.success(request, f"The rubric was saved. Marks that it changes: {moved}.")
                return redirect(back)
            effect = None
    context = {"rubric": found, "form": form, "effect": effect, "previewed": previewed}
    return render(request, "teach/marking/rubric.html", context | {"back": back})


@staff
def override(request: HttpRequest, me: Enrolment, slot_id: int) -> HttpResponse:
    slot, data = find_slot(me, slot_id), request.POST.copy()
    form = OverrideForm(data if request.method == "POST" else None, slot)
    attempt = reverse("teach:attempt", args=[me.course_id, slot.attempt_id])
    back = f"{attempt}#question-{slot.position}"
    if form.is_valid():
        with refusals_on(form):
            overrides.set_points(me, slot, **form.cleaned_data, now=timezone.now())
            messages.success(request, f"The points of question {slot.position} were saved.")
            return redirect(back)
        data["seen"] = str(slot.override)
    lead = (
        f"Question {slot.position} of {slot.attempt.assessment}, for {slot.attempt.student}. "
        f"Its answer earns {rounded(slot.points * slot.credit):f}. "
        "An override stands through any marking or regrade."
    )
    return form_page(request, form, "Override the points", lead=lead, back=back)


urlpatterns = [
    path("marking/rubrics/<int:rubric_id>/", rubric, name="rubric"),
    path("slots/<int:slot_id>/override/", override, name="override_slot"),
]
