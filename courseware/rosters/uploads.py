"""The steps of an import that an instructor takes. A worker does the rest (importing.py)."""

from django.db import transaction

from courseware import files, locks
from courseware.courses.models import Course, Enrolment
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue
from courseware.refusal import Refused
from courseware.rosters.headings import Mapping
from courseware.rosters.models import Upload
from grader.datasets.limits import LISTS, MB

PREVIEW, IMPORT = "preview_roster", "import_roster"


def _queue(upload: Upload, kind: str) -> None:
    upload.state = Upload.State.READING if kind == PREVIEW else Upload.State.IMPORTING
    upload.problem = ""
    # Somebody is watching, and a new course's tasks may take a minute to prepare.
    upload.job = enqueue(kind, upload.id, Priority.HOMEWORK, owner=upload.by.user_id)
    upload.save()


def start(by: Enrolment, name: str, content: bytes, mapping: Mapping | None = None) -> Upload:
    if len(content) > LISTS.size:
        raise Refused(f"The file is larger than the limit of {LISTS.size // MB} MB.")
    upload = Upload(course=by.course, by=by, name=name[:200], mapping=mapping)
    upload.file = files.put(content)
    with transaction.atomic():
        upload.save()
        _queue(upload, PREVIEW)
    return upload


def check_idle(course: Course) -> None:
    """Call inside a transaction, which then has the course's people to itself."""
    locks.lock(course)
    if course.roster_uploads.filter(state=Upload.State.IMPORTING).exists():
        raise Refused("A roster is being imported. Try again in a moment.")


@transaction.atomic
def remap(by: Enrolment, upload: Upload, mapping: Mapping) -> None:
    locks.lock(upload)
    upload = Upload.objects.get(id=upload.id)
    if upload.state not in (Upload.State.READY, Upload.State.FAILED):
        raise Refused("This roster is being read, or has been imported.")
    upload.by, upload.mapping = by, mapping
    _queue(upload, PREVIEW)


@transaction.atomic
def confirm(by: Enrolment, upload: Upload, fingerprint: str, drop: bool) -> None:
    """Import exactly what the preview with this fingerprint showed."""
    check_idle(upload.course)
    locks.lock(upload)
    upload = Upload.objects.get(id=upload.id)
    if upload.state != Upload.State.READY or upload.preview["fingerprint"] != fingerprint:
        raise Refused("That preview is out of date. Nothing more was changed.")
    upload.by, upload.drop = by, drop
    _queue(upload, IMPORT)
