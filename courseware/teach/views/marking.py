"""Marking open answers: what waits, one question's pile, and one answer."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone

from courseware.assessments.listing import assessments_of
from courseware.assessments.models import Assessment
from courseware.attempts.models import Slot
from courseware.attempts.release import EVERYTHING
from courseware.bank.models import Question
from courseware.courses.access import staff
from courseware.courses.models import Enrolment
from courseware.marking import notes, piles, reviews, revising, rubrics, verdicts
from courseware.marking.models import Ticket, Verdict
from courseware.projects import scoring
from courseware.refusal import Refused
from courseware.teach.forms.marking import VerdictForm
from courseware.teach.views import assessments
from courseware.ui.forms import posted
from courseware.ui.paging import PAGE
from courseware.ui.questions import slot_blocks


@staff
def overview(request: HttpRequest, me: Enrolment) -> HttpResponse:
    listed = list(assessments_of(me.course))
    context = {
        "piles": sorted(piles.piles(listed, timezone.now()), key=lambda pile: not pile.waiting),
        "papers": piles.on_paper(listed),
        "projects": scoring.progress(listed),
        "reviews": reviews.of_course(me.course).filter(replied=None).count(),
    }
    return render(request, "teach/marking/overview.html", context)


def _on_to_next(
    request: HttpRequest, me: Enrolment, work: Assessment, question: Question, after: Ticket | None
) -> HttpResponse:
    now = timezone.now()
    if ticket := piles.take_next(me, work, question, now, after):
        return redirect("teach:mark", me.course_id, ticket.code)
    held = piles.pile(work, question, now).waiting
    messages.success(request, "Others are marking the rest." if held else "No answer is waiting.")
    return redirect("teach:pile", me.course_id, work.slug, question.slug)


@staff
def pile(request: HttpRequest, me: Enrolment, slug: str, question: str) -> HttpResponse:
    work, asked = assessments.find(me, slug), get_object_or_404(me.course.questions, slug=question)
    counts, used = piles.pile(work, asked, timezone.now()), work.rubrics.filter(question=asked)
    if "resume" in request.POST:
        for rubric in used:
            revising.resume(rubric)
        return redirect(request.path)
    if request.method == "POST":
        return _on_to_next(request, me, work, asked, None)
    done = piles.marked_of(work, asked).select_related("slot", "marker__user").order_by("code")
    context = {
        "pile": counts,
        "rubrics": [
            (r, rubrics.lines(r, r.first_slot, (), rubrics.scale(r.first_slot, r.section)))
            for r in used.select_related("first_slot__variant")
        ],
        "outdated": Verdict.objects.filter(rubric__in=used, outdated=True).count(),
        "following": revising.is_following(used),
        "page": Paginator(done, PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "teach/marking/pile.html", context)


@staff
def mark(request: HttpRequest, me: Enrolment, code: str) -> HttpResponse:
    ours = Ticket.objects.filter(slot__attempt__assessment__course=me.course)
    ticket = get_object_or_404(
        ours.select_related("slot__attempt__assessment", "slot__variant__version__question"),
        code=code,
    )
    slot, now, problem = ticket.slot, timezone.now(), ""
    work, question = slot.attempt.assessment, slot.variant.version.question
    if "skip" in request.POST:
        return _on_to_next(request, me, work, question, ticket)
    used, earlier = verdicts.rubrics_of(slot), {v.section: v for v in slot.verdicts.all()}
    forms = [VerdictForm(posted(request), slot, r, earlier.get(r.section)) for r in used]
    stamp = request.POST.get("stamp") or verdicts.stamp(ticket, used)
    if request.method == "POST" and all(form.is_valid() for form in forms):
        try:
            verdicts.save(
                me,
                ticket,
                {f.rubric.section: f.entry() for f in forms},
                request.POST.get("stamp", ""),
                now,
            )
        except Refused as refusal:
            problem, stamp = str(refusal), verdicts.stamp(ticket, used)
        else:
            if "stay" not in request.POST:
                return _on_to_next(request, me, work, question, ticket)
            messages.success(request, "The marking was saved.")
            return redirect(request.path)
    mine = piles.marked_of(work, question).filter(marker=me, marked__lt=ticket.marked or now)
    context = {
        "ticket": ticket,
        "slot": slot,
        "blocks": slot_blocks(slot, EVERYTHING),
        "shown": EVERYTHING,
        "forms": forms,
        "stamp": stamp,
        "problem": problem,
        "stored": notes.notes(slot) if problem else [],
        "changed": bool(earlier) and slot.waiting,
        "holder": piles.other_holder(ticket, me, now),
        "pile": piles.pile(work, question, now),
        "previous": mine.order_by("-marked").first(),
    }
    return render(request, "teach/marking/mark.html", context)


def find_slot(me: Enrolment, slot_id: int) -> Slot:
    return get_object_or_404(Slot, id=slot_id, attempt__assessment__course=me.course)


@staff
def mark_slot(request: HttpRequest, me: Enrolment, slot_id: int) -> HttpResponse:
    return redirect("teach:mark", me.course_id, piles.ticket_for(find_slot(me, slot_id)).code)


urlpatterns = [
    path("marking/", overview, name="marking"),
    path("a/<slug:slug>/marking/<slug:question>/", pile, name="pile"),
    path("marking/answers/<slug:code>/", mark, name="mark"),
    path("slots/<int:slot_id>/mark/", mark_slot, name="mark_slot"),
]
