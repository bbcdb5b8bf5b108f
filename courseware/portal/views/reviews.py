"""Asking for a review of a mark, and reading the reply."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone

from courseware.assessments.listing import published
from courseware.courses.access import member
from courseware.courses.models import Enrolment
from courseware.gradebook.book import Book
from courseware.marking import reviews
from courseware.ui.forms import posted, refusals_on


class AskForm(forms.Form):
    about = forms.CharField(label="Which mark", max_length=40, widget=forms.Select)
    message = forms.CharField(
        label="What should be looked at again, and why?",
        max_length=reviews.MAX_MESSAGE,
        widget=forms.Textarea({"rows": 6}),
    )


@member
def mine(request: HttpRequest, me: Enrolment) -> HttpResponse:
    listed = list(published(me.course))
    book = Book(me.course, listed, [me], timezone.now(), as_student=True)
    cells = ((work, book.cell(work, me)) for work in listed)
    context = {
        "reviews": me.reviews.select_related("assessment", "replier__user").order_by("-id"),
        "marked": [(work, cell) for work, cell in cells if cell.state in reviews.SEEN],
    }
    return render(request, "portal/marking/reviews.html", context)


@member
def ask(request: HttpRequest, me: Enrolment, slug: str) -> HttpResponse:
    work, now = get_object_or_404(published(me.course), slug=slug), timezone.now()
    form = AskForm(posted(request), initial={"about": request.GET.get("about")})
    subjects = reviews.subjects(work, me, now)
    form.fields["about"].widget.choices = [(each.key, each.label) for each in subjects]
    if form.is_valid():
        with refusals_on(form):
            reviews.ask(work, me, form.cleaned_data["about"], form.cleaned_data["message"], now)
            messages.success(request, "Your request was sent. The reply will appear here.")
            return redirect("reviews", me.course_id)
    context = {"assessment": work, "form": form if subjects or form.is_bound else None}
    return render(request, "portal/marking/ask.html", context)


urlpatterns = [
    path("reviews/", mine, name="reviews"),
    path("a/<slug:slug>/review/", ask, name="ask_review"),
]
