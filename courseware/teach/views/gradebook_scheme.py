"""Editing the marking scheme."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from courseware.courses.access import instructor
from courseware.courses.models import Enrolment
from courseware.gradebook.columns import layout_of
from courseware.teach.forms.scheme import SchemeEditor
from courseware.ui.forms import posted, refusals_on


@instructor
def scheme(request: HttpRequest, me: Enrolment) -> HttpResponse:
    editor = SchemeEditor(posted(request), me.course)
    if editor.is_valid():
        with refusals_on(editor.final):
            editor.save(me)
            messages.success(request, "Saved the marking scheme.")
            return redirect(request.path)
    context = {"editor": editor, "layout": layout_of(me.course)}
    return render(request, "teach/gradebook/scheme.html", context)


urlpatterns = [path("gradebook/scheme/", scheme, name="gradebook_scheme")]
