from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from courseware.invigilation import devices, networks
from courseware.invigilation.conducting import conditions_of, set_conditions
from tests.courseware.invigilation.hall import begin, events, of, pulse, save, standing, url

# Addresses reserved for documentation. They are only ever text in a test client's request.
ROOM, AWAY = {"REMOTE_ADDR": "192.0.2.7"}, {"REMOTE_ADDR": "198.51.100.9"}


def hold(world, **conditions):
    set_conditions(world.instructor, world.exam, timezone.now(), **conditions)


@pytest.mark.parametrize(
    ("address", "admitted"),
    [
        ("192.0.2.255", True),
        ("192.0.3.0", False),
        ("::ffff:192.0.2.1", True),
        ("2001:db8::5", True),
        ("2001:db9::5", False),
        ("198.51.100.9", True),
        ("unknown", False),
    ],
)
def test_which_addresses_are_in_the_room(address, admitted):
    room = networks.tidied("192.0.2.17/24,\r\n2001:db8::/32; 198.51.100.9")
    assert networks.admit(room, address) is admitted


def test_a_mistyped_network_is_named_and_nothing_is_saved(world, as_):
    data = {"room": "192.0.2.0/24\n192.0.2.*", "open_book": "on"}
    page = as_(world.instructor).post(url(world, "teach:conditions", "exam"), data)
    assert "“192.0.2.*” is neither" in page.text
    assert not conditions_of(world.exam).open_book


def test_the_exam_cannot_be_started_from_outside_the_room(world, as_):
    hold(world, room="192.0.2.0/24")
    assert as_(world.student).post(url(world, "start", "exam"), **AWAY).status_code == 403
    assert not world.exam.attempts.exists()


def test_a_save_from_outside_is_refused_logged_once_and_taken_back_in_the_room(world, as_):
    hold(world, room="192.0.2.0/24")
    client = as_(world.student)
    attempt = begin(world, client, **ROOM)
    for _ in range(2):
        refused = save(client, attempt, "0.667", **AWAY)
        assert (refused.status_code, standing(attempt)) == (403, [])
        assert "network" in refused.json()["error"]
    assert client.get(of(attempt, "question", 1), **AWAY).status_code == 403
    assert save(client, attempt, "0.667", **ROOM).json()["outcome"] == "saved"
    assert events(attempt) == [
        "Device 1 at 192.0.2.7: allowed",
        "Device 1 at 198.51.100.9: outside the room",
    ]


def test_a_start_notes_its_device_so_that_the_first_page_writes_nothing(world, as_):
    client = as_(world.student)
    first_page = client.post(url(world, "start", "exam")).url
    assert events(world.exam.attempts.get()) == ["Device 1 at 127.0.0.1: allowed"]
    with CaptureQueriesContext(connection) as queries:
        assert client.get(first_page).status_code == 200
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_a_second_device_is_let_in_and_shown_by_default(world, as_):
    attempt = begin(world, as_(world.student))
    assert save(as_(world.student), attempt, "1").status_code == 200
    assert "Device 2" in as_(world.assistant).get(url(world, "teach:invigilate", "exam")).text


def test_a_second_device_sees_and_saves_nothing_until_it_is_approved(world, as_):
    hold(world, approve_devices=True)
    first, second = as_(world.student), as_(world.student)
    attempt = begin(world, first)
    for page in (of(attempt, "question", 2), of(attempt, "paper"), of(attempt, "summary")):
        assert second.get(page).status_code == 403
    assert second.post(of(attempt, "hand_in")).status_code == 403
    assert "approval" in save(second, attempt, "2").json()["error"]
    assert save(first, attempt, "1").status_code == 200
    approve = url(world, "teach:device", attempt.devices.get(number=2).id)
    as_(world.assistant).post(approve, {"approve": ""})
    assert (save(second, attempt, "2").status_code, standing(attempt)) == (200, ["2"])
    assert events(attempt)[1:] == [
        "Device 2 at 127.0.0.1: waiting for approval",
        "Test Assistant approved device 2",
    ]


def test_signing_in_again_on_the_same_browser_needs_no_approval(world, as_):
    hold(world, approve_devices=True)
    client = as_(world.student)
    attempt = begin(world, client)
    del client.cookies["sessionid"]
    client.force_login(world.student.user)
    assert (save(client, attempt, "1").status_code, attempt.devices.count()) == (200, 1)


def test_dropping_the_need_for_approval_lets_waiting_devices_in(world, as_):
    hold(world, approve_devices=True)
    attempt, second = begin(world, as_(world.student)), as_(world.student)
    assert pulse(second, attempt).status_code == 403
    hold(world)
    assert pulse(second, attempt).status_code == 200


@pytest.mark.parametrize("pulsing", [True, False])
def test_a_block_takes_hold_at_the_next_pulse_or_when_the_verdict_lapses(pulsing, world, as_):
    client = as_(world.student)
    attempt = begin(world, client)
    devices.decide(world.assistant, attempt.devices.get(), False, timezone.now())
    if pulsing:
        pulse(client, attempt)
    with time_machine.travel(timezone.now() + timedelta(seconds=0 if pulsing else 301)):
        assert (save(client, attempt, "1").status_code, standing(attempt)) == (403, [])


def test_devices_past_the_limit_are_refused_and_not_stored(world, as_, monkeypatch):
    monkeypatch.setattr(devices, "MAX_DEVICES", 2)
    attempt = begin(world, as_(world.student))
    assert [pulse(as_(world.student), attempt).status_code for _ in range(2)] == [200, 403]
    assert attempt.devices.count() == 2
