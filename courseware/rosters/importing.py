"""Previewing and importing a roster, in a worker.

An import first stages its work in short batches that nobody sees: new accounts with no password,
places that are not active, and pending listings. One transaction of a few statements then makes
it all take effect. A try that stops halfway leaves only staged rows, which the next one clears.
If many people's details changed, a second job then copies those to their accounts, in batches too.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from django.db import transaction

from courseware import files, locks
from courseware.accounts.models import SignInCode, User
from courseware.courses import audit, people
from courseware.courses.models import Course, Enrolment, Role
from courseware.courses.people import Person
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import Lease, enqueue
from courseware.refusal import Refused
from courseware.rosters import headings, listed, planning, reading
from courseware.rosters.entries import Entry
from courseware.rosters.models import Destination, Listing, Upload
from courseware.rosters.planning import Plan
from courseware.rosters.removal import forget_unused
from courseware.storable import storable

ACCOUNTS = "update_accounts"
BATCH = 100
MOVED_ON = "The course changed after the last preview, so nothing was imported. Check this one."


def _batches[T](items: Sequence[T]) -> Iterator[tuple[float, Sequence[T]]]:
    for start in range(0, len(items), BATCH):
        yield start / len(items), items[start : start + BATCH]


def _planned(upload: Upload) -> Plan:
    table = reading.table_of(files.get(upload.file))
    last = table.rows[len(table.rows) // 2].cells if table.rows else [""] * len(table.header)
    examples = zip(table.header, last, strict=True)
    upload.columns = storable([(name[:300], cell[:40]) for name, cell in examples])
    upload.system = headings.system_of(table.header)
    if upload.mapping is None:
        upload.mapping = reading.guess(table)
    roster = reading.read(table, upload.mapping)
    plan = planning.plan(upload.course, roster)
    people.check_room(upload.course, len(plan.adds))
    upload.preview = storable(planning.preview(plan, roster))
    return plan


def _end(lease: Lease, upload: Upload, state: Upload.State, problem: str = "") -> None:
    upload.state, upload.problem = state, problem
    with lease.finishing():
        upload.save()


def preview(lease: Lease) -> None:
    upload = Upload.objects.get(id=lease.job.subject)
    try:
        _planned(upload)
    except Refused as refusal:
        _end(lease, upload, Upload.State.FAILED, str(refusal))
    else:
        _end(lease, upload, Upload.State.READY)


def _person(entry: Entry) -> Person:
    spoken = ".".join(headings.plain(word) for word in entry.name.split())
    wanted = User.normalize_username(entry.username or entry.email or entry.student_id or spoken)
    username = re.sub(r"[^\w.@+-]", "", wanted)[:150] or "student"
    return Person(username, entry.first_name, entry.last_name, entry.email, entry.student_id)


def _stage_newcomers(upload: Upload, entries: Sequence[Entry]) -> None:
    locks.lock(upload.course)
    by, persons = upload.by, [_person(entry) for entry in entries]
    # A username made up from a name says nothing of who had it in an earlier course.
    known = people.own_accounts(by, [p for p, e in zip(persons, entries, strict=True) if e.keys])
    placed = set(
        by.course.enrolments.filter(user__in=known.values()).values_list("user", flat=True)
    )
    users: dict[int, User] = {}
    for at, person in enumerate(persons):
        if (user := known.get(person)) and user.id not in placed:
            users[at] = user
            placed.add(user.id)
    missing = [at for at in range(len(persons)) if at not in users]
    users.update(
        zip(missing, people.make_accounts(by, [persons[at] for at in missing]), strict=True)
    )
    places = people.seat(by.course, list(users.values()), Role.STUDENT, active=False)
    Listing.objects.bulk_create(
        Listing(
            enrolment=place,
            keys={upload.system: entries[at].given},
            pending=upload,
            is_newcomer=True,
            **entries[at].given,
        )
        for at, place in zip(users, places, strict=True)
    )


def _unstage(course: Course, staged: Sequence[int]) -> None:
    rows = Listing.objects.filter(id__in=staged)
    places = list(
        course.enrolments.filter(id__in=rows.filter(is_newcomer=True).values("enrolment"))
    )
    rows.delete()
    Enrolment.objects.filter(id__in=[place.id for place in places]).delete()
    forget_unused([place.user_id for place in places])


def _staged(upload: Upload) -> list[int]:
    return list(upload.staged.values_list("id", flat=True))


def _copy_to_accounts(upload: Upload, places: Sequence[int]) -> None:
    locks.lock(upload.course)
    listed.copy_to_accounts(upload.by, listed.listings(upload.course).filter(enrolment__in=places))


def _switch(upload: Upload, plan: Plan) -> None:
    course, staged = upload.course, upload.staged.all()
    locks.lock(course)
    listed.listings(course).filter(enrolment__in=staged.values("enrolment")).delete()
    course.enrolments.filter(id__in=staged.values("enrolment"), active=False).update(active=True)
    staged.update(pending=None, is_newcomer=False)
    moved = [c.after.id for c in plan.changes if c.before.entry.email != c.after.entry.email]
    astray = SignInCode.objects.filter(course_id=course.id, mailed=True)
    astray.filter(user__in=course.enrolments.filter(id__in=moved).values("user")).delete()
    drops = [member.id for member in plan.drops] if upload.drop else []
    course.enrolments.filter(id__in=drops, role=Role.STUDENT).update(active=False)
    if upload.system != headings.TYPED:
        names = {"headings": [name for name, _ in upload.columns]}
        Destination.objects.update_or_create(names, course=course, system=upload.system)
    if plan.adds or plan.changes or drops:
        counts = f"{len(plan.adds)} added, {len(plan.changes)} changed, {len(drops)} dropped"
        audit.record(upload.by, f"Imported the roster {upload.name}: {counts}")
        people.class_grew.send(Course, course=course)
    altered = [each.after.id for each in plan.changes if each.before.entry != each.after.entry]
    if len(altered) > BATCH:
        upload.job = enqueue(ACCOUNTS, upload.id, Priority.CONTENT, places=altered)
    else:
        _copy_to_accounts(upload, altered)
        upload.state = Upload.State.DONE
    upload.save()


def update_accounts(lease: Lease) -> None:
    upload = Upload.objects.select_related("by").defer("preview").get(id=lease.job.subject)
    for done, places in _batches(lease.job.details["places"]):
        with lease.batch(done):
            _copy_to_accounts(upload, places)
    _end(lease, upload, Upload.State.DONE)


def give_up_accounts(job: Job) -> None:
    problem = f"The roster was imported, but some accounts keep their old details. {job.error}"
    Upload.objects.filter(id=job.subject).update(state=Upload.State.DONE, problem=problem)


def run(lease: Lease) -> None:
    upload = Upload.objects.select_related("by__course", "course").get(id=lease.job.subject)
    for _, ids in _batches(_staged(upload)):
        with lease.batch():
            _unstage(upload.course, ids)
    agreed = upload.preview["fingerprint"]
    try:
        plan = _planned(upload)
    except Refused as refusal:
        _end(lease, upload, Upload.State.FAILED, str(refusal))
        return
    if upload.preview["fingerprint"] != agreed:
        _end(lease, upload, Upload.State.READY, MOVED_ON)
        return
    for done, entries in _batches(plan.adds):
        with lease.batch(0.8 * done):
            _stage_newcomers(upload, entries)
    changed = [change.after for change in plan.changes]
    for done, members in _batches(changed):
        with lease.batch(0.8 + 0.2 * done):
            Listing.objects.bulk_create(
                Listing(enrolment_id=each.id, keys=each.keys, pending=upload, **asdict(each.entry))
                for each in members
            )
    with lease.finishing():
        _switch(upload, plan)


@transaction.atomic
def give_up(job: Job) -> None:
    upload = Upload.objects.get(id=job.subject)
    _unstage(upload.course, _staged(upload))
    upload.state, upload.problem = Upload.State.FAILED, f"Nothing was imported. {job.error}"
    upload.save()
