"""Importing from the command line, where no worker may be running."""

import time
from typing import Any

from courseware.courses.models import Course, Role
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from courseware.rosters import uploads
from courseware.rosters.headings import Mapping
from courseware.rosters.models import Upload


def _wait(upload: Upload) -> None:
    upload.refresh_from_db()
    while upload.state in (Upload.State.READING, Upload.State.IMPORTING):
        drain(only=upload.job_id)
        time.sleep(0.02)  # a worker may have taken the job first
        upload.refresh_from_db()
    if upload.problem:
        raise Refused(upload.problem)


def import_now(
    course: Course, name: str, content: bytes, mapping: Mapping, drop: bool
) -> dict[str, Any]:
    """In the name of the course's first instructor. Returns the counts, and the rows skipped."""
    by = course.enrolments.filter(role=Role.INSTRUCTOR, active=True).order_by("id").first()
    if by is None:
        raise Refused(f"{course} has no instructor to import a roster for.")
    upload = uploads.start(by, name, content, mapping)
    _wait(upload)
    shown = upload.preview
    uploads.confirm(by, upload, shown["fingerprint"], drop)
    _wait(upload)
    counts = {"added": shown["adds"], "changed": shown["changes"], "unchanged": shown["unchanged"]}
    counts["dropped" if drop else "absent but kept"] = shown["drops"]
    skipped = [(where, why) for kind, where, why in shown["lines"] if kind == "skip"]
    return {"enrolled": counts, "skipped": [{"where": at, "reason": why} for at, why in skipped]}
