"""Handing in a project's files. Nothing is overwritten: a new version is a new row."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from hashlib import sha256
from pathlib import PurePosixPath

from django.db import transaction

from courseware import files
from courseware.assessments import teams
from courseware.assessments.models import Assessment
from courseware.assessments.timetable import Timetable, timetable_of
from courseware.assessments.windows import GRACE
from courseware.attempts.starting import closed_because
from courseware.courses.models import Enrolment
from courseware.projects import totals
from courseware.projects.models import Upload
from courseware.projects.parties import Party, party_of
from courseware.refusal import Refused

MB = 1024**2
MAX_BYTES = 20 * MB  # of the files sent at one time
MAX_FILES = 20  # that stand
MAX_UPLOADS = 100  # of a party, earlier versions included
MAX_STORED = 300 * MB  # likewise
MAX_NAME = 200
NOTHING = "Nothing was handed in."


@dataclass(frozen=True)
class Sent:
    name: str
    content: bytes


def obstacle(assessment: Assessment, student: Enrolment, now: datetime) -> str:
    window = timetable_of(assessment, student).of_sitting(assessment, student, None)
    in_flight = not closed_because(assessment, window, now - GRACE)
    return "" if in_flight else closed_because(assessment, window, now)


def penalties(party: Party, now: datetime) -> list[tuple[Enrolment, Fraction]]:
    """Who would lose what share of their mark by a file sent now. Each has their own window."""
    work = party.assessment
    timetable = Timetable(work.course, [work], party.members)
    lost = ((who, timetable.of_sitting(work, who, None).penalty(now)) for who in party.members)
    return [(who, share) for who, share in lost if share]


def _name(sent: Sent) -> str:
    """One spelling of an accent, whichever system sent it, and no folder or control character."""
    base = PurePosixPath(unicodedata.normalize("NFC", sent.name).replace("\\", "/")).name
    name = "".join(filter(str.isprintable, base)).strip()
    if not name.strip(".") or len(name) > MAX_NAME:
        raise Refused(f"Give each file a name of up to {MAX_NAME} characters. {NOTHING}")
    if not sent.content:
        raise Refused(f"{name} is empty. {NOTHING}")
    return name


def _changes(party: Party, me: Enrolment, rows: list[Upload], now: datetime) -> list[Upload]:
    """A file that stands already is no news, so sending it again can't make the work late."""
    if reason := obstacle(party.assessment, me, now):
        raise Refused(f"{reason} {NOTHING}")
    standing = {upload.name: upload.file for upload in party.files}
    new = [row for row in rows if standing.get(row.name) != row.file]
    kept = [upload for upload in party.uploads if upload.file] + new
    if len(standing.keys() | {row.name for row in new}) > MAX_FILES:
        raise Refused(f"A project holds at most {MAX_FILES} files. Withdraw some, or zip them.")
    if len(kept) > MAX_UPLOADS or sum(upload.size for upload in kept) > MAX_STORED:
        raise Refused(
            f"A project takes at most {MAX_UPLOADS} uploads and {MAX_STORED // MB} MB, "
            f"earlier versions included. {NOTHING}"
        )
    return new


def hand_in(assessment: Assessment, me: Enrolment, sent: Sequence[Sent], now: datetime) -> int:
    """All the files or none. Returns how many were new."""
    if not sent:
        raise Refused("Choose at least one file.")
    if sum(len(each.content) for each in sent) > MAX_BYTES:
        raise Refused(f"Send at most {MAX_BYTES // MB} MB at a time. {NOTHING}")
    rows = [
        Upload(name=_name(s), file=sha256(s.content).hexdigest(), size=len(s.content), at=now)
        for s in sent
    ]
    if len({row.name for row in rows}) < len(rows):
        raise Refused(f"Two of the files have the same name. {NOTHING}")
    _changes(party_of(assessment, me), me, rows, now)  # before anything takes up the disk
    for each in sent:
        files.put(each.content)
    with transaction.atomic():
        teams.lock(assessment)
        if not Enrolment.objects.filter(id=me.id, active=True).exists():  # dropped, or merged
            raise Refused(f"This account has just left the course. {NOTHING}")
        party = party_of(assessment, me)
        new = _changes(party, me, rows, now)
        for row in new:
            row.assessment, row.student, row.team = assessment, me, party.team
        Upload.objects.bulk_create(new)
        totals.retotal(party_of(assessment, me), now)
    return len(new)


@transaction.atomic
def withdraw(assessment: Assessment, me: Enrolment, upload_id: int, now: datetime) -> None:
    teams.lock(assessment)
    party = party_of(assessment, me)
    if reason := obstacle(assessment, me, now):
        raise Refused(f"{reason} Its files can't be changed now.")
    upload = next((each for each in party.files if each.id == upload_id), None)
    if upload is None:
        raise Refused("That file has been replaced or withdrawn already.")
    if len(party.files) == 1:
        raise Refused("That is your only file. Hand in another before you withdraw it.")
    assessment.uploads.create(student=me, team=party.team, name=upload.name, at=now)
    totals.retotal(party_of(assessment, me), now)
