"""Creating a course, its front page, its settings and its audit trail."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone

from courseware.accounts.models import User
from courseware.assessments.listing import assessments_of
from courseware.assessments.timetable import Timetable
from courseware.attempts.models import Attempt
from courseware.courses import audit, people
from courseware.courses.access import instructor, staff
from courseware.courses.models import Enrolment, Role
from courseware.editing.copying import STARTING_JOBS, start_course
from courseware.grading.models import Submission
from courseware.jobs.models import Job
from courseware.regrading.set_aside import set_aside
from courseware.teach.forms.courses import CourseForm, NewCourseForm
from courseware.teach.pages import form_page
from courseware.teach.phases import phase
from courseware.ui.forms import posted, refusals_on


def new(request: HttpRequest) -> HttpResponse:
    if not (isinstance(request.user, User) and request.user.creates_courses):
        raise PermissionDenied
    form = NewCourseForm(posted(request), request.user)
    if form.is_valid():
        data = form.cleaned_data
        with refusals_on(form):
            me = start_course(
                request.user,
                data["title"],
                data["time_zone"],
                bundled=data["start"] != "empty",
                source=form.own.get(data["start"]),
                days=data.get("days") or 0,
            )
            return redirect("teach:course", me.course_id)
    return form_page(request, form, "Create a course", verb="Create", frame="ui/base.html")


def _taking_part(me: Enrolment) -> dict[int, int]:
    """How many students have done something, by assessment."""
    counts: dict[int, int] = {}
    for rows in (Attempt.objects.all(), Submission.objects.filter(is_check=False)):
        ours = rows.filter(
            student__course=me.course, student__role=Role.STUDENT, student__active=True
        )
        for work, count in (
            ours.order_by().values_list("assessment").annotate(Count("student", distinct=True))
        ):
            counts[work] = max(count, counts.get(work, 0))
    return counts


@staff
def course(request: HttpRequest, me: Enrolment) -> HttpResponse:
    assessments, now = list(assessments_of(me.course)), timezone.now()
    timetable, taking_part = Timetable(me.course, assessments, []), _taking_part(me)
    loading = Job.objects.filter(kind__in=STARTING_JOBS, subject=me.course_id)
    failed = set_aside(me.course).filter(is_check=False)
    context = {
        "rows": [
            (work, phase(work, timetable.general(work), now), taking_part.get(work.id, 0))
            for work in assessments
        ],
        "students": people.students(me.course).count(),
        "loading": loading.exclude(state=Job.State.DONE).first(),
        "faulty_tasks": me.course.tasks.filter(latest__error__gt="").select_related("latest"),
        "faulty_questions": me.course.questions.filter(latest__error__gt="").select_related(
            "latest"
        ),
        "set_aside": failed.select_related("task", "student__user")[:20],
    }
    return render(request, "teach/course.html", context)


@instructor
def settings(request: HttpRequest, me: Enrolment) -> HttpResponse:
    form = CourseForm(posted(request), instance=me.course)
    if form.is_valid():
        form.instance.save(update_fields=list(form.fields))  # the rest may have changed meanwhile
        audit.record(me, "Changed the course's settings")
        messages.success(request, "The settings were saved.")
        return redirect("teach:course", me.course_id)
    return render(
        request,
        "teach/settings.html",
        {"form": form, "title": "Course settings", "frame": "teach/base.html"},
    )


@instructor
def trail(request: HttpRequest, me: Enrolment) -> HttpResponse:
    entries = Paginator(me.course.audit.select_related("by"), 100)
    return render(request, "teach/audit.html", {"page": entries.get_page(request.GET.get("page"))})


site_urlpatterns = [path("new/", new, name="new")]
urlpatterns = [
    path("", course, name="course"),
    path("settings/", settings, name="settings"),
    path("audit/", trail, name="audit"),
]
