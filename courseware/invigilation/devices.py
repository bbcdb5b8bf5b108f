"""The browsers from which an attempt is sat, and whether each may go on."""

from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from courseware.attempts.models import Attempt, Event
from courseware.courses import audit
from courseware.courses.models import Enrolment
from courseware.invigilation import networks
from courseware.invigilation.models import Device
from courseware.invigilation.standing import Exam
from courseware.locks import lock_id
from courseware.prepared import inserting, together

MAX_DEVICES = 50  # of one attempt
MAX_ADDRESSES = 20  # noted for one device
State = Device.State


@dataclass(frozen=True)
class Visitor:
    token: str
    address: str
    browser: str
    vouched_for: bool  # it signed in with a code from the invigilator


def _is_new(address: str, addresses: str) -> bool:
    known = addresses.split()
    return address not in known and len(known) < MAX_ADDRESSES


def _judged(exam: Exam, visitor: Visitor, others: list[Device]) -> State:
    first = all(other.state == State.OUTSIDE for other in others)
    free = first or visitor.vouched_for or not exam.approve_devices
    return State.ALLOWED if free else State.WAITING


def _new(attempt_id: int, number: int, visitor: Visitor, state: State, now: datetime) -> Device:
    return Device(
        attempt_id=attempt_id,
        token=visitor.token,
        number=number,
        state=state,
        addresses=visitor.address,
        browser=visitor.browser,
        first_seen=now,
    )


def _news(device: Device, visitor: Visitor, state: str, now: datetime) -> Event:
    what = f"{device} at {visitor.address}: {State(state).label.lower()}"
    return Event(attempt_id=device.attempt_id, what=what, at=now)


def note_first(attempt_id: int, visitor: Visitor, now: datetime) -> None:
    """The device that starts an attempt from the room, in the transaction that stores it."""
    device = _new(attempt_id, 1, visitor, State.ALLOWED, now)
    together(inserting(device), inserting(_news(device, visitor, device.state, now)))


@transaction.atomic
def _note(exam: Exam, visitor: Visitor, inside: bool, now: datetime) -> str:
    assert exam.attempt
    lock_id(Attempt, exam.attempt)
    known = list(Device.objects.filter(attempt=exam.attempt))
    device = next((each for each in known if each.token == visitor.token), None)
    if device is None and len(known) >= MAX_DEVICES:
        return State.BLOCKED
    before = device and (device.state, device.addresses)
    device = device or _new(exam.attempt, len(known) + 1, visitor, State.OUTSIDE, now)
    if _is_new(visitor.address, device.addresses):
        device.addresses = f"{device.addresses} {visitor.address}".strip()
    if inside and _undecided(exam, device.state, visitor):
        device.state = _judged(exam, visitor, known)
    if (device.state, device.addresses) != before:
        device.save()
        _news(device, visitor, device.state if inside else State.OUTSIDE, now).save()
    return device.state


def _undecided(exam: Exam, state: str, visitor: Visitor) -> bool:
    need_not_wait = visitor.vouched_for or not exam.approve_devices
    return state == State.OUTSIDE or (state == State.WAITING and need_not_wait)


def admit(exam: Exam, visitor: Visitor, now: datetime) -> State:
    """Judge a request for the attempt under way. It writes only when there is news."""
    inside, state = networks.admit(exam.networks, visitor.address), exam.device
    news = _is_new(visitor.address, exam.addresses)
    if state is None or news or (inside and _undecided(exam, state, visitor)):
        state = _note(exam, visitor, inside, now)
    return State(state) if inside else State.OUTSIDE


@transaction.atomic
def decide(by: Enrolment, device: Device, allowed: bool, now: datetime) -> None:
    state, verb = (State.ALLOWED, "approved") if allowed else (State.BLOCKED, "blocked")
    lock_id(Attempt, device.attempt_id)
    if Device.objects.filter(id=device.id).exclude(state=state).update(state=state):
        attempt, what = device.attempt, f"{verb} device {device.number}"
        Event.objects.create(attempt=attempt, what=f"{by} {what}", at=now)
        audit.record(by, f"{what.capitalize()} of {attempt.student} in {attempt.assessment}")
