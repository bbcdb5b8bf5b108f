import threading
from datetime import timedelta
from fractions import Fraction

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from courseware import files
from courseware.assessments import declaring
from courseware.bank import engine
from courseware.grading import results, submitting
from courseware.grading.models import Submission
from courseware.jobs.models import Job, Priority
from courseware.jobs.runner import MAX_TRIES, drain
from courseware.refusal import Refused
from courseware.ui.tags import score
from tests.courseware import doing
from tests.courseware.cast import REFERENCE, STARTER

FAILS_ON_HIDDEN_ROWS = b"""
import pandas as pd
seen = set(pd.read_csv("train.csv")["a"])
def predict(X):
    assert X["a"].isin(seen).all(), X.to_csv()
    return 3 * X["a"]
"""


@pytest.fixture(autouse=True)
def wait(time_machine):
    time_machine.move_to(timezone.now().replace(hour=10), tick=False)
    return lambda **span: time_machine.shift(timedelta(**span))


def later(**span):
    return timezone.now() + timedelta(**span)


def test_a_result_records_what_it_was_graded_with(world):
    result = doing.submit(world.lab, world.student, REFERENCE).result
    assert (result.status, result.public_mark, result.private_mark) == ("scored", 1, 1)
    assert all([result.predictions, result.data_hash, result.libraries["scikit-learn"]])


def test_predictions_come_back_the_same_from_a_row_and_from_a_file(world, monkeypatch):
    in_file = doing.submit(world.lab, world.classmate, REFERENCE).result
    stored = files.get(in_file.predictions)
    monkeypatch.setattr(results, "IN_ROW_BYTES", len(stored))
    in_row = doing.submit(world.lab, world.student, REFERENCE).result
    assert (in_row.predictions, in_file.few_predictions) == ("", None)
    assert [results.from_row(row).predictions for row in (in_row, in_file)] == [stored, stored]


def test_the_best_on_public_rows_counts_unless_the_student_picks_until_the_deadline(world, wait):
    doing.set_rules(world, world.lab, closes=later(hours=1))
    doing.submit(world.lab, world.student, REFERENCE)
    weak = doing.submit(world.lab, world.student, STARTER)
    doing.submit(world.lab, world.student, b"1 / 0")
    assert doing.cell(world.lab, world.student).earned == 10
    submitting.pick(doing.desk(world.lab, world.student), weak.id)
    assert float(doing.cell(world.lab, world.student).earned) == pytest.approx(
        10 * weak.result.private_mark, abs=0.001
    )
    wait(hours=2)
    with pytest.raises(Refused, match="frozen"):
        submitting.pick(doing.desk(world.lab, world.student), None)


def test_a_failed_submission_is_never_best_and_cannot_be_picked(world):
    failed = doing.submit(world.lab, world.student, FAILS_ON_HIDDEN_ROWS)
    assert (failed.state, failed.spent) == ("error", True)
    assert doing.cell(world.lab, world.student).earned == 0
    with pytest.raises(Refused, match="Only a scored"):
        submitting.pick(doing.desk(world.lab, world.student), failed.id)


def test_a_better_late_model_counts_only_if_it_is_better_after_its_penalty(world, wait):
    late = [{"days": 1, "penalty": "0.1"}, {"days": 2, "penalty": "0.9"}]
    doing.set_rules(world, world.lab, closes=later(hours=1), late=late)
    on_time = doing.submit(world.lab, world.student, STARTER)
    doing.submit(world.lab, world.classmate, STARTER)
    wait(hours=12)
    doing.submit(world.lab, world.classmate, REFERENCE)
    wait(hours=24)
    doing.submit(world.lab, world.student, REFERENCE)
    assert doing.cell(world.lab, world.classmate).earned == 9
    assert float(doing.cell(world.lab, world.student).earned) == pytest.approx(
        10 * on_time.result.private_mark, abs=0.001
    )


def test_code_submitted_in_time_counts_however_long_it_waits(world, wait):
    doing.set_rules(world, world.lab, closes=later(minutes=1))
    doing.submit(world.lab, world.student, REFERENCE, grade=False)
    wait(days=1)
    assert doing.cell(world.lab, world.student).state == "waiting"
    with pytest.raises(Refused, match="closed"):
        doing.submit(world.lab, world.student, REFERENCE)
    drain()
    assert doing.cell(world.lab, world.student).earned == 10


@pytest.mark.parametrize(
    ("code", "check", "status"),
    [
        (b"1 / 0", False, "error"),
        (b"def predict(X): return [0] * len(X)", False, "invalid"),
        (REFERENCE, True, "checked"),
    ],
)
def test_a_run_that_ends_in_the_open_phase_costs_no_attempt(world, code, check, status):
    doing.set_rules(world, world.lab, submissions=1)
    assert doing.submit(world.lab, world.student, code, check).state == status
    assert doing.submit(world.lab, world.student, REFERENCE).state == "scored"
    with pytest.raises(Refused, match="used all your submissions"):
        doing.submit(world.lab, world.student, REFERENCE)
    assert doing.submit(world.lab, world.student, REFERENCE, check=True).state == "checked"


def test_the_daily_quota_says_when_it_resets_in_the_courses_zone(world, wait, time_machine):
    time_machine.move_to("2027-06-01T21:00:00Z", tick=False)
    world.student.course.time_zone = "Europe/Rome"
    doing.set_rules(world, world.lab, submissions_a_day=1)
    doing.submit(world.lab, world.student, STARTER)
    with pytest.raises(Refused, match="reset on Wed 02 Jun at 00:00 CEST"):
        doing.submit(world.lab, world.student, STARTER)
    wait(hours=1)
    assert doing.submit(world.lab, world.student, STARTER).state == "scored"


def test_the_rate_limit_counts_checks_and_says_how_long_to_wait(world, wait):
    doing.set_rules(world, world.lab, submissions_a_minute=1)
    doing.submit(world.lab, world.student, STARTER, check=True)
    wait(seconds=45)
    with pytest.raises(Refused, match="in 15 seconds"):
        doing.submit(world.lab, world.student, STARTER)
    wait(seconds=15)
    assert doing.submit(world.lab, world.student, STARTER)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("limit", ["submissions", "submissions_a_day", "submissions_a_minute"])
def test_a_quota_holds_under_parallel_requests(world, limit):
    doing.set_rules(world, world.lab, **{limit: 2})
    desk, together, refused = doing.desk(world.lab, world.student), threading.Barrier(8), []

    def submit():
        together.wait()
        try:
            submitting.submit(desk, "a.py", STARTER, False, timezone.now())
        except Refused as refusal:
            refused.append(refusal)
        connection.close()

    threads = [threading.Thread(target=submit) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (Submission.objects.count(), len(refused)) == (2, 6)


def test_our_own_failure_costs_no_attempt_and_is_no_zero(world, wait, monkeypatch, as_):
    monkeypatch.setattr(engine, "prepared", lambda digest: 1 / 0)
    submission = doing.submit(world.lab, world.student, REFERENCE)
    for _ in range(MAX_TRIES):
        wait(minutes=1)
        drain()
    submission.refresh_from_db()
    assert (submission.state, submission.spent) == ("platform_error", False)
    assert doing.cell(world.lab, world.student).state == "waiting"
    page = as_(world.instructor).get(reverse("teach:course", args=[world.course.id]))
    assert "could not be graded" in page.text


def test_private_scores_are_on_no_page_until_it_has_closed_for_everyone(world, wait, as_):
    doing.set_rules(world, world.lab, closes=later(hours=1))
    made, course = doing.submit(world.lab, world.student, STARTER), world.course.id
    private = made.result.private.scores["mse"]
    urls = [reverse(name, args=[course, made.id]) for name in ("submission", "submission_progress")]
    urls += [reverse("task", args=[course, "lab", "line"])]

    def reveal():
        pages = [as_(world.student).get(url).text for url in urls]
        return [f"{score(private.low)} to {score(private.high)}" in page for page in pages]

    assert reveal() == [False] * 3
    cell = doing.cell(world.lab, world.student, as_student=True)
    assert (cell.provisional, cell.earned) == (True, 10 * Fraction(str(made.result.public_mark)))
    wait(hours=2)
    assert reveal() == [True] * 3
    assert not doing.cell(world.lab, world.student, as_student=True).provisional


@pytest.mark.parametrize("name", ["reference.py", "data.py", "task.toml", "features.csv"])
def test_only_the_training_data_and_the_starter_can_be_downloaded(world, as_, name):
    url = reverse("task_file", args=[world.course.id, "lab", "line", name])
    assert as_(world.student).get(url).status_code == 404


def test_a_file_of_the_wrong_sort_is_refused_with_what_is_taken(world):
    with pytest.raises(Refused, match=r"takes a \.py or \.ipynb file, not a \.docx"):
        doing.submit(world.lab, world.student, b"x", name="report.docx")


def test_an_exams_task_opens_with_the_attempt_goes_first_and_adds_to_its_mark(world, wait):
    spec = declaring.declaration(world.exam).model_dump()
    spec["items"] = [spec["items"][0], {"task": "line", "points": 5}]
    declaring.store(world.course, declaring.declared.Assessment(**spec))
    with pytest.raises(Refused, match="once you have started"):
        doing.desk(world.exam, world.student)
    doing.answer(doing.start(world.exam, world.student), 1)
    made = doing.submit(world.exam, world.student, REFERENCE)
    assert Job.objects.get(id=made.job_id).priority == Priority.EXAM
    wait(minutes=61)
    with pytest.raises(Refused, match="time is over"):
        doing.submit(world.exam, world.student, REFERENCE)
    assert doing.cell(world.exam, world.student).earned == 6
