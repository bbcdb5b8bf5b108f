"""What is stored of an error, since staff read it."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from courseware.courses.models import AuditEntry
from courseware.jobs import runner
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import enqueue
from courseware.jobs.registry import HANDLERS, Handler
from courseware.refusal import Refused
from tests.courseware import doing
from tests.courseware.cast import REFERENCE


def failing_with(monkeypatch, kind, fail):
    runner.find_work()
    monkeypatch.setitem(HANDLERS, kind, Handler(lambda lease: fail(), HANDLERS[kind].give_up))


def throw(error):
    raise error


@pytest.mark.parametrize(
    ("error", "stored"),
    [
        (KeyError("my answer"), "KeyError: [hidden]"),
        (
            OSError("redis://:sesame@127.0.0.1 failed"),
            "OSError: redis://[hidden]@127.0.0.1 failed",
        ),
        (Refused("Week 3 has no questions."), "Refused: Week 3 has no questions."),
    ],
)
def test_only_what_is_safe_or_written_for_users_is_stored(db, monkeypatch, error, stored):
    failing_with(monkeypatch, "copy_course", lambda: throw(error))
    enqueue("copy_course", 1, Priority.CONTENT)
    runner.drain()
    assert Job.objects.get().error == stored


def test_the_audit_trail_tells_why_but_holds_no_value(world, monkeypatch, time_machine):
    def fail(value="student@example.org"):
        raise ValueError(f"The cell {value} is not a number")

    failing_with(monkeypatch, "grade", fail)
    doing.submit(world.lab, world.student, REFERENCE, grade=False)
    for _ in range(runner.MAX_TRIES):
        runner.drain()
        time_machine.move_to(timezone.now() + timedelta(minutes=1))
    entry = AuditEntry.objects.get(what__startswith="Set aside")
    assert entry.why == "ValueError: The cell [hidden] is not a number"


@pytest.mark.parametrize("length", [1, 10_000], ids=["short", "longer than a pattern may be"])
def test_an_upgrade_redacts_the_errors_that_were_stored_whole(world, length):
    kept = ["Refused: Week 3 has no questions.", "Its worker stopped every time that it ran."]
    for error in ["KeyError: " + "'my answer'" * length, *kept]:
        Job.objects.create(kind="old", subject=1, priority=Priority.BULK, error=error)
        AuditEntry.objects.create(course=world.course, what="Old", why=error)
    import_module("courseware.operations.migrations.0002_redact_job_errors").redact(apps, None)
    jobs = Job.objects.filter(kind="old").values_list("error", flat=True)
    entries = AuditEntry.objects.filter(what="Old").values_list("why", flat=True)
    assert set(jobs) == set(entries) == {"KeyError: [hidden]", *kept}
