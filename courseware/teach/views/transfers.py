"""Importing and exporting question banks and whole courses."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from courseware.courses.access import instructor
from courseware.courses.models import Enrolment
from courseware.editing import transfers as service
from courseware.editing.models import Transfer
from courseware.teach.forms.transfers import BankForm, ExportForm, ZipForm
from courseware.ui.downloads import stored_file

LINES = 200


@instructor
def transfers(request: HttpRequest, me: Enrolment) -> HttpResponse:
    sort = request.POST.get("sort")
    sent = {each: request.POST if each == sort else None for each in Transfer.Sort}
    files = {each: request.FILES if each == sort else None for each in Transfer.Sort}
    bank = BankForm(sent[Transfer.Sort.BANK_IN], files[Transfer.Sort.BANK_IN], me.course, "bank")
    course = ZipForm(sent[Transfer.Sort.ZIP_IN], files[Transfer.Sort.ZIP_IN], prefix="zip")
    export = ExportForm(sent[Transfer.Sort.BANK_OUT], None, me.course, "export")
    if bank.is_valid():
        file = bank.cleaned_data.pop("file")
        started = service.import_bank(me, file.name, file.read(), **bank.cleaned_data)
    elif course.is_valid():
        file = course.cleaned_data["file"]
        started = service.upload_course(
            me, file.name, file.read(), course.cleaned_data["overwrite"]
        )
    elif export.is_valid():
        started = service.export_bank(me, **export.cleaned_data)
    elif sort == Transfer.Sort.ZIP_OUT:
        started = service.download_course(me)
    else:
        recent = me.course.transfers.defer("report")[:10]
        context = {"bank": bank, "zip": course, "export": export, "recent": recent}
        return render(request, "teach/editing/transfers.html", context)
    return redirect("teach:transfer", me.course_id, started.id)


@instructor
def transfer(request: HttpRequest, me: Enrolment, transfer_id: int) -> HttpResponse:
    found = get_object_or_404(me.course.transfers.select_related("job"), id=transfer_id)
    if request.method == "POST":
        service.agree(me, found.id)
        return redirect("teach:transfer", me.course_id, found.id)
    lists = found.report.get("lists", [])
    lines = [(title, len(each), line) for title, each in lists for line in each]
    page = Paginator(lines, LINES).get_page(request.GET.get("page"))
    return render(request, "teach/editing/transfer.html", {"transfer": found, "page": page})


@instructor
def download(request: HttpRequest, me: Enrolment, transfer_id: int) -> HttpResponseBase:
    made = me.course.transfers.filter(sort__endswith="-out", state=Transfer.State.DONE)
    found = get_object_or_404(made.defer("report"), id=transfer_id)
    return stored_file(found.file, found.name)


urlpatterns = [
    path("transfers/", transfers, name="transfers"),
    path("transfers/<int:transfer_id>/", transfer, name="transfer"),
    path("transfers/<int:transfer_id>/file/", download, name="transfer_file"),
]
