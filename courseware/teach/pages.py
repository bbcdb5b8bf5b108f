"""The plainest page of this app: a title and one form."""

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def form_page(request: HttpRequest, form: BaseForm, title: str, **more: str) -> HttpResponse:
    """`more` may give a `lead` paragraph, the button's `verb`, and a URL to go `back` to."""
    context = {"form": form, "title": title, "frame": "teach/base.html", **more}
    return render(request, "ui/form_page.html", context)
