"""A person's data as a zip: a page to read, the same as JSON, and their files."""

import json
import shutil
import zipfile
from datetime import datetime, timedelta
from tempfile import TemporaryFile
from typing import IO

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from courseware import files
from courseware.accounts.models import User
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import Lease, enqueue
from courseware.locks import lock
from courseware.privacy import records, stored
from courseware.privacy.coursework import Coursework
from courseware.privacy.models import Export
from courseware.refusal import Refused

KIND = "export_person"
KEPT = timedelta(days=1)
REST = timedelta(minutes=10)  # between one person's own exports
MAX_BYTES = 500 * 1024**2  # of a zip that is made for a page


def write(user: User, whole: bool, out: IO[bytes]) -> None:
    now = timezone.now()
    places = user.enrolments.select_related("course").order_by("id")
    chapters = [records.account(user), *(Coursework(me, whole, now).gather() for me in places)]
    data = [{"title": chapter.title, "tables": chapter.tables} for chapter in chapters]
    page = {"person": user, "whole": whole, "now": now, "chapters": data}
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("index.html", render_to_string("privacy/export.html", page))
        whole_data = {"made": now, "whole": whole, "chapters": data}
        text = json.dumps(whole_data, cls=DjangoJSONEncoder, indent=1, ensure_ascii=False)
        archive.writestr("data.json", text)
        for chapter in chapters:
            for path, digest in chapter.files.items():
                with files.stream(digest) as source, archive.open(path, "w") as target:
                    shutil.copyfileobj(source, target)


def latest(user: User, whole: bool, now: datetime) -> Export | None:
    fresh = Export.objects.filter(person=user, whole=whole, created__gt=now - KEPT)
    return fresh.order_by("-id").first()


@transaction.atomic
def order(user: User, whole: bool, now: datetime) -> Export:
    lock(user)
    last = latest(user, whole, now)
    if last and not (last.file or last.problem):
        return last
    if last and not whole and now - last.created < REST:
        raise Refused("A copy was made in the last ten minutes. Download that one, or wait.")
    export = Export.objects.create(person=user, whole=whole, created=now)
    export.job = enqueue(KIND, export.id, Priority.CONTENT, owner=user.id)
    export.save()
    return export


def _discard(exports: QuerySet[Export]) -> None:
    """The very same zip may have been handed in as work, and then its file stays."""
    digests = set(exports.values_list("file", flat=True)) - {""}
    exports.delete()
    if digests:
        with stored.deleting(digests):
            pass


def discard_old() -> None:
    _discard(Export.objects.filter(created__lt=timezone.now() - KEPT))


def give_up(job: Job) -> None:
    problem = "The copy could not be made, by a fault of the site. Tell its administrator."
    Export.objects.filter(id=job.subject).update(problem=problem)


def run(lease: Lease) -> None:
    digest = problem = ""
    if export := Export.objects.filter(id=lease.job.subject).first():
        _discard(Export.objects.filter(person=export.person, whole=export.whole, id__lt=export.id))
        with TemporaryFile() as out:
            write(export.person, export.whole, out)
            if out.tell() > MAX_BYTES:
                problem = (
                    f"The copy is larger than {MAX_BYTES // 1024**2} MB. "
                    "An administrator can make it with heldout person."
                )
            else:
                out.seek(0)
                digest = files.put(out.read())
    with lease.finishing():
        Export.objects.filter(id=lease.job.subject).update(file=digest, problem=problem)
