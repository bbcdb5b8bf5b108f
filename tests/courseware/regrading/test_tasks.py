"""y = 3a + 3b + noise. The reference's MSE is about 1, and the starter's, without b, about 10."""

from dataclasses import replace
from datetime import timedelta

import pytest
import time_machine
from django.urls import reverse
from django.utils import timezone

from courseware.bank import engine, versions
from courseware.grading.models import Submission
from courseware.jobs import queue, runner
from courseware.jobs.models import Job, Priority
from courseware.refusal import Refused
from courseware.regrading import effects, proposing, set_aside, submissions
from grader.authoring.tasks import parse_task
from grader.contract import Report, Result, Status
from tests.courseware import doing
from tests.courseware.cast import FOLDER, REFERENCE, STARTER
from tests.courseware.regrading import steps
from tests.courseware.regrading.steps import applied, marks, moves, previewed, propose_task

GENEROUS = {"thresholds": {"zero": 30, "full": 20}}
WITHOUT_B = (FOLDER / "tasks/line/data.py").read_bytes().replace(b"3 * b", b"0 * b")


@pytest.fixture
def lab(world):
    world.weak = doing.submit(world.lab, world.student, STARTER)
    world.strong = doing.submit(world.lab, world.classmate, REFERENCE)
    world.before = marks(world, world.lab)
    assert 3 < world.before[0] < 7
    return world


@pytest.fixture
def runs(monkeypatch):
    """The names of the files that are run from now on."""
    grade, names = engine.grader().grade, []

    def spy(prepared, name, *more):
        names.append(name)
        return grade(prepared, name, *more)

    monkeypatch.setattr(engine.grader(), "grade", spy)
    return names


def versions_in_use(world):
    task = world.course.tasks.get()
    return {task.current_id, *Submission.objects.values_list("result__version", flat=True)}


def through_retries():
    for minutes in range(1, runner.MAX_TRIES + 1):
        with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
            runner.drain()


def break_grader(patch):
    failure = Result(Report(Status.PLATFORM_ERROR, "The grader failed."))
    patch.setattr(engine.grader(), "grade", lambda *_: failure)


def test_new_thresholds_rescore_without_running_code_and_can_be_undone(lab, runs):
    regrade = previewed(propose_task(lab, GENEROUS))
    assert moves(regrade) == {"student": (lab.before[0], 10)}
    assert marks(lab, lab.lab) == lab.before
    steps.confirmed(regrade)
    assert marks(lab, lab.lab) == [10, 10]
    assert versions_in_use(lab) == {regrade.target_id} == {lab.course.tasks.get().latest_id}
    steps.undone(regrade)
    assert Submission.objects.get(id=lab.weak.id).result_id == lab.weak.result_id
    assert versions_in_use(lab) == {lab.task.current_id} == {lab.course.tasks.get().latest_id}
    assert runs == []


def test_a_new_metric_and_reference_rescore_stored_predictions(lab, runs):
    applied(propose_task(lab, {"metrics": ["rmse"]}, reference=STARTER))
    result = Submission.objects.get(id=lab.weak.id).result
    assert result.metrics["private"]["rmse"] ** 2 == pytest.approx(
        lab.weak.result.metrics["private"]["mse"]
    )
    assert (marks(lab, lab.lab), runs) == ([10, 10], [])


def test_new_data_runs_each_file_once_and_costs_no_attempt(lab, runs):
    left = doing.desk(lab.lab, lab.student).quota(timezone.now()).left_today
    regrade = applied(propose_task(lab, data=WITHOUT_B))
    assert (marks(lab, lab.lab), len(runs)) == ([10, 10], 2)
    assert effects.stored(regrade).tally["run_again"] == 2
    assert doing.desk(lab.lab, lab.student).quota(timezone.now()).left_today == left


def test_homework_goes_between_the_runs_of_a_regrade(lab, runs):
    propose_task(lab, data=WITHOUT_B)
    while not runs:
        runner._run(queue.claim())
    assert Job.objects.get(finished=None).priority == Priority.BULK
    doing.submit(lab.lab, lab.student, REFERENCE, name="homework.py")
    assert runs[:3] == ["solution.py", "homework.py", "solution.py"]


def test_every_submission_has_a_result_of_the_new_version_whenever_it_came(lab, monkeypatch):
    regrade = previewed(propose_task(lab, GENEROUS))
    doing.submit(lab.lab, lab.student, STARTER + b"# after the preview\n")
    catch_up, races = submissions.catch_up, [True]

    def racing(regrade, lease):
        done = catch_up(regrade, lease)
        if races and races.pop():
            doing.submit(lab.lab, lab.classmate, STARTER + b"# graded just before\n", grade=False)
            runner._run(queue.claim())
            doing.submit(lab.lab, lab.classmate, STARTER + b"# still waiting\n", grade=False)
        return done

    monkeypatch.setattr(submissions, "catch_up", racing)
    assert steps.confirmed(regrade).state == "applied"
    assert versions_in_use(lab) == {regrade.target_id}
    assert [s.result.private_mark for s in Submission.objects.all()] == [1] * 5
    steps.undone(regrade)
    assert versions_in_use(lab) == {lab.task.current_id}


def test_a_version_left_by_a_folder_load_waits_for_its_regrade(lab):
    folder = versions.authored_task(lab.task.current)
    folder = replace(folder, files=folder.files | {"reference.py": STARTER})
    versions.store_task_files(folder)
    waiting = versions.switch_task(lab.course, folder)
    regrade = previewed(proposing.waiting_version(lab.instructor, lab.course.tasks.get()))
    assert versions_in_use(lab) == {lab.task.current_id}
    steps.confirmed(regrade)
    assert (versions_in_use(lab), marks(lab, lab.lab)) == ({waiting.id}, [10, 10])


def test_a_function_exercise_is_marked_again_by_a_mended_reference(world, as_):
    def double(body):
        return f"def double(x):\n    return {body}\n".encode()

    manifest = b'title = "Double"\nkind = "function"\nfunctions = ["double"]\ngenerate = "cases.py"'
    cases = b"def generate(rng):\n    return {'double': [(n,) for n in range(1, 21)]}\n"
    sources = {"task.toml": manifest, "cases.py": cases, "reference.py": double("3 * x")}
    folder = parse_task("line", sources)
    versions.store_task_files(folder)
    version = versions.switch_task(world.course, folder)
    runner.drain()
    doing.submit(world.lab, world.student, double("x + x"))
    assert doing.cell(world.lab, world.student).earned == 0
    sent = {"base": version.id, "reference": double("2 * x").decode(), "generate": cases.decode()}
    as_(world.instructor).post(reverse("teach:regrade_task", args=[world.course.id, "line"]), sent)
    applied(world.course.regrades.get())
    assert doing.cell(world.lab, world.student).earned == 10


def test_a_faulty_reference_is_named_and_changes_nothing(lab):
    regrade = previewed(propose_task(lab, reference=b"raise ValueError('no model')\n"))
    assert regrade.state == "failed"
    assert "no model" in regrade.notice
    assert versions_in_use(lab) == {lab.task.current_id} == {lab.course.tasks.get().latest_id}


def test_thresholds_the_wrong_way_round_are_refused_at_once(world):
    with pytest.raises(Refused, match="full must be below zero"):
        propose_task(world, {"thresholds": {"zero": 1, "full": 2}})


def test_a_higher_limit_runs_again_only_what_failed(lab, runs):
    doing.submit(lab.lab, lab.student, b"raise MemoryError\n", name="failed.py")
    applied(propose_task(lab, {"limits": {"seconds": 5, "memory_mb": 2048}}))
    assert runs == ["failed.py", "failed.py"]


def test_a_grader_failure_shows_in_the_preview_and_never_as_the_students(lab, monkeypatch):
    break_grader(monkeypatch)
    regrade = propose_task(lab, data=WITHOUT_B)
    for hours in range(3):
        with time_machine.travel(timezone.now() + timedelta(hours=hours)):
            through_retries()
    regrade.refresh_from_db()
    assert effects.stored(regrade).tally["set_aside"] == 2
    assert marks(lab, lab.lab) == lab.before


def test_a_submission_that_was_set_aside_is_graded_again_for_free(world, monkeypatch):
    with monkeypatch.context() as patch:
        break_grader(patch)
        submission = doing.submit(world.lab, world.student, REFERENCE)
        through_retries()
    set_aside.grade_again(world.assistant, submission, "The disk was full")
    runner.drain()
    submission.refresh_from_db()
    assert (submission.state, submission.spent) == ("scored", False)
    assert doing.cell(world.lab, world.student).earned == 10
    assert world.course.audit.first().why == "The disk was full"
    with pytest.raises(Refused, match="set aside"):
        set_aside.grade_again(world.assistant, submission)
