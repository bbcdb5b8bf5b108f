from datetime import timedelta

import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from courseware.invigilation import conducting
from tests.courseware import cast, doing
from tests.courseware.invigilation.hall import JSON, begin, events, of, pulse, save, url


def minutes(attempt):
    attempt.refresh_from_db()
    return round((attempt.deadline - attempt.started).total_seconds() / 60, 2)


def room_for(world, student):
    now = timezone.now()
    sitting = world.exam.sittings.create(
        title=f"Room {student.id}", opens=now, closes=now + timedelta(hours=3), everyone=False
    )
    sitting.candidates.add(student)
    return f"?sitting={sitting.id}"


def test_an_announcement_reaches_pulses_reloads_and_late_starters_as_text(world, as_):
    early, late, staff = as_(world.student), as_(world.classmate), as_(world.assistant)
    attempt = begin(world, early)
    for _ in range(2):
        staff.post(url(world, "teach:announce", "exam"), {"text": "In 2, read <b> as <a>"})
    [heard] = pulse(early, attempt).json()["announcements"]
    assert heard["text"] == "In 2, read <b> as <a>"
    for client, sat in ((early, attempt), (late, begin(world, late))):
        assert "read &lt;b&gt; as &lt;a&gt;" in client.get(of(sat, "question", 1)).text
    assert "Test Assistant announced: In 2, read <b> as <a>" in events(attempt)
    staff.post(url(world, "teach:take_down", "exam"), {"at": heard["at"]})
    assert pulse(early, attempt).json()["announcements"] == []


def test_announcements_and_time_stay_in_their_sitting(world, as_):
    here, _ = room_for(world, world.student), room_for(world, world.classmate)
    clients, staff = [as_(world.student), as_(world.classmate)], as_(world.assistant)
    attempts = [begin(world, client) for client in clients]
    staff.post(url(world, "teach:announce", "exam") + here, {"text": "Fire drill"})
    staff.post(url(world, "teach:time_for_all", "exam") + here, {"minutes": 7, "why": "Drill"})
    replies = [pulse(*each).json() for each in zip(clients, attempts, strict=True)]
    assert [len(reply["announcements"]) for reply in replies] == [1, 0]
    assert list(map(minutes, attempts)) == [67, 60]
    assert events(attempts[0])[-1] == "7 minutes added: Drill (Test Assistant)"


def test_time_for_all_does_not_revive_an_attempt_that_has_run_out(world, as_):
    first = doing.start(world.exam, world.student)
    with time_machine.travel(first.started + timedelta(minutes=30)):
        second = doing.start(world.exam, world.classmate)
    with time_machine.travel(first.started + timedelta(minutes=62)):
        data = {"minutes": 10, "why": "Noise"}
        as_(world.assistant).post(url(world, "teach:time_for_all", "exam"), data)
    assert (minutes(first), minutes(second), first.ending) == (60, 70, "expiry")


def test_time_added_for_one_admits_their_later_saves(world, as_):
    client = as_(world.student)
    attempt = begin(world, client)
    as_(world.assistant).post(of(attempt, "teach:add_time"), {"minutes": 5, "why": "Restart"})
    with time_machine.travel(attempt.started + timedelta(minutes=64)):
        assert save(client, attempt, "1").json()["outcome"] == "saved"
        assert client.get(url(world, "course")).status_code == 403


def test_staff_hand_in_and_reopen_with_the_answers_kept(world, as_):
    client, staff = as_(world.student), as_(world.assistant)
    attempt = begin(world, client)
    doing.answer(attempt, 3)
    staff.post(of(attempt, "teach:end_attempt"), {"why": "Left the room"})
    assert doing.cell(world.exam, world.student).earned == 2
    with time_machine.travel(attempt.started + timedelta(minutes=90), tick=False):
        staff.post(of(attempt, "teach:reopen"), {"minutes": 15, "why": "Came back"})
        assert minutes(attempt) == 105
        assert save(client, attempt, "0.667").json()["outcome"] == "saved"
        doing.hand_in(attempt)
    assert doing.cell(world.exam, world.student).earned == 3
    assert "Test Assistant ended the attempt: Left the room" in events(attempt)
    assert "Reopened: Came back (Test Assistant)" in events(attempt)


def test_the_live_view_counts_progress_held_back_saves_and_time(world, as_):
    client = as_(world.student)
    attempt = begin(world, client)
    save(client, attempt, "1")
    client.post(of(attempt, "save", 2), {"replaces": 0}, **JSON)
    with time_machine.travel(attempt.started + timedelta(minutes=20), tick=False):
        page = as_(world.assistant).get(url(world, "teach:invigilate", "exam"))
    idle, busy = page.context["seats"]
    assert page.context["count"] == {"not_started": 1, "under_way": 1, "ended": 0}
    assert (busy.answered, busy.questions, busy.held_back, busy.minutes_left) == (1, 4, 1, 40)
    assert (idle.attempt, len(busy.devices)) == (None, 1)


def test_the_live_view_makes_no_more_queries_for_a_larger_room(world, as_):
    staff, counts = as_(world.assistant), []
    for size in (1, 4):
        for n in range(size):
            student = cast.enrol(world.course, f"candidate-{size}-{n}")
            pulse(as_(student), begin(world, as_(student)))
        with CaptureQueriesContext(connection) as made:
            staff.get(url(world, "teach:invigilate", "exam"), **JSON)
        counts.append(len(made))
    assert counts[0] == counts[1]


def test_time_for_a_whole_room_takes_no_more_queries_than_for_two(world):
    counts = []
    for room in ([world.student, world.classmate], [world.assistant, world.instructor]):
        for who in room:
            doing.start(world.exam, who)
        with CaptureQueriesContext(connection) as queries:
            conducting.add_time(
                world.instructor, world.exam.attempts.all(), 5, "Alarm", timezone.now()
            )
        counts.append(len(queries))
    assert counts[1] <= counts[0]
