"""Students' requests for a review of a mark."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone

from courseware.attempts.release import EVERYTHING
from courseware.courses.access import staff
from courseware.courses.models import Enrolment
from courseware.gradebook.book import Book
from courseware.marking import reviews
from courseware.teach.forms.marking import ReplyForm
from courseware.ui.forms import posted, refusals_on
from courseware.ui.paging import PAGE
from courseware.ui.questions import slot_blocks


@staff
def queue(request: HttpRequest, me: Enrolment) -> HttpResponse:
    listed = reviews.of_course(me.course).select_related("student__user", "assessment")
    listed = listed.order_by(F("replied").desc(nulls_first=True), "id").defer("assessment__loaded")
    page = Paginator(listed, PAGE).get_page(request.GET.get("page"))
    return render(request, "teach/marking/reviews.html", {"page": page})


@staff
def review(request: HttpRequest, me: Enrolment, review_id: int) -> HttpResponse:
    found, now = get_object_or_404(reviews.of_course(me.course), id=review_id), timezone.now()
    form, work, who = ReplyForm(posted(request)), found.assessment, found.student
    if form.is_valid():
        with refusals_on(form):
            reviews.reply(me, found, form.cleaned_data["reply"], now)
            messages.success(request, f"Your reply to {who} was sent.")
            return redirect("teach:reviews", me.course_id)
    context = {
        "review": found,
        "thread": who.reviews.filter(assessment=work, slot=found.slot, task=found.task),
        "form": form,
        "cell": Book(me.course, [work], [who], now).cell(work, who),
        "slot": found.slot,
        "blocks": found.slot and slot_blocks(found.slot, EVERYTHING),
        "shown": EVERYTHING,
    }
    return render(request, "teach/marking/review.html", context)


urlpatterns = [
    path("marking/reviews/", queue, name="reviews"),
    path("marking/reviews/<int:review_id>/", review, name="review"),
]
