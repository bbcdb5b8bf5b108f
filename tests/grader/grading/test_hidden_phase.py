import pytest

from grader.contract import Status
from grader.grading import Grader
from grader.sandbox import Sandbox, Unavailable
from tests.grader.grading.samples import LINEAR, binary, grade, hasty, line, prepared, shown

# The second call of predict is the hidden one.
SECOND_CALL = """\
import os, sys, gc, warnings
import numpy as np
from grader.harness import orders, wire
from grader.sandbox import Channel
calls = []
def channel():
    frame = sys._getframe()
    while not isinstance(frame.f_locals.get("channel"), Channel):
        frame = frame.f_back
    return frame.f_locals["channel"]
def predict(X):
    calls.append(1)
    if len(calls) == {call}:
        secret = "SECRET" + str(X.a[0])
        {action}
    return np.arange(len(X)) % 2
"""
SHOWN = "message=secret, traceback=secret, hints=[], plots=[]"


def misbehave(grader, action, call=2, task=binary):
    return grade(grader, task, SECOND_CALL.format(action=action, call=call))


@pytest.mark.parametrize(
    ("action", "status"),
    [
        ("print(secret); warnings.warn(secret); os.write(2, secret.encode())", Status.SCORED),
        ("raise ValueError(secret)", Status.ERROR),
        ("raise type(secret, (Exception,), {})", Status.ERROR),
        ("raise MemoryError(secret)", Status.MEMORY),
        ("sys.exit(secret)", Status.ERROR),
        ("return [secret] * len(X)", Status.INVALID),
        ("return type(secret, (), {})()", Status.INVALID),
        (f"orders.reply(channel(), 'failed', status='error', {SHOWN})", Status.ERROR),
        (f"orders.reply(channel(), 'open', {SHOWN})", Status.ERROR),
        ("orders.reply(channel(), 'hidden_failed', cause=secret, place=None)", Status.ERROR),
    ],
)
def test_no_words_come_back_from_the_hidden_phase(grader, action, status):
    result = misbehave(grader, action)
    assert (result.status, result.reached_hidden) == (status, True)
    assert "SECRET" not in shown(result)


@pytest.mark.parametrize(
    "action",
    [
        "os._exit({})",
        "return [0] * {}",
        "return [{}] * len(X)",
        "orders.reply(channel(), 'hidden_failed', cause='other', place=[0, {}])",
        "orders.reply(channel(), 'hidden_failed', cause='other', place=[{}, 1])",
    ],
)
def test_no_number_comes_back_from_the_hidden_phase(grader, action):
    assert (
        misbehave(grader, action.format(77)).report == misbehave(grader, action.format(78)).report
    )


def test_a_plot_of_hidden_rows_does_not_come_back(grader):
    result = misbehave(grader, "import matplotlib.pyplot as plt; plt.plot(X.a); plt.show()")
    assert (result.status, result.report.plots) == (Status.SCORED, ())


def test_a_hidden_failure_gives_the_students_line_and_a_cause(grader):
    report = misbehave(grader, "raise ValueError('Found unknown categories ' + secret)").report
    assert "hidden rows, at line 15. It met a category" in report.message
    assert report.traceback == ""


@pytest.mark.parametrize(
    "action",
    [
        f"orders.reply(channel(), 'failed', status='platform_error', {SHOWN})",
        f"orders.reply(channel(), 'failed', status='scored', {SHOWN})",
        f"orders.reply(channel(), 'open', {SHOWN})",
        "orders.reply(channel(), 'hidden', answer={'values': np.ones(135)})",
        "orders.reply(channel(), 'train'); channel().receive(); orders.reply(channel(), 'train')",
        "channel().send(orders.pack(X))",
        "channel().send(bytes(30_000_000))",
        "os._exit(0)",
    ],
)
def test_a_forged_message_or_an_early_exit_is_the_students_error(grader, action):
    result = misbehave(grader, action, call=1)
    assert (result.status, result.reached_hidden, result.private) == (Status.ERROR, False, None)


def test_a_file_that_is_no_image_is_not_shown_as_a_plot(grader):
    action = "from grader.harness import plots; plots._images.append(b'<svg onload=x>')"
    assert misbehave(grader, action, call=1).report.plots == ()


def test_hidden_labels_are_in_no_message_that_enters_the_sandbox(grader):
    task = prepared(grader, line)
    sent = task.sample_message + task.train_message + task.hidden_message
    assert all(label.tobytes() in sent for label in task.dataset.train_labels.to_numpy())
    assert not any(label.tobytes() in sent for label in task.dataset.hidden_labels.to_numpy())


@pytest.mark.parametrize(
    ("action", "status", "words"),
    [
        ("any(iter(int, 1))", Status.TIMEOUT, "limit of 1 seconds"),
        ("calls.append(np.ones(40_000_000))", Status.MEMORY, ""),
    ],
)
def test_a_broken_limit_is_named_and_the_next_run_is_normal(grader, action, status, words):
    result = misbehave(grader, action, task=hasty)
    assert (result.status, result.reached_hidden) == (status, True)
    assert words in result.report.message
    assert grade(grader, hasty, LINEAR).status is Status.SCORED


def test_a_host_that_cannot_confine_code_says_why_and_costs_nothing(grader, monkeypatch):
    task = prepared(grader, line)

    def refuse(*_):
        raise Unavailable("This kernel is too old.")

    monkeypatch.setattr(Sandbox, "fork", refuse)
    result = grader.grade(task, "work.py", LINEAR.encode())
    assert (result.status, result.reached_hidden) == (Status.PLATFORM_ERROR, False)
    assert "This kernel is too old." in result.report.message


def test_a_library_that_is_not_installed_is_refused_at_once():
    with pytest.raises(ValueError, match="'absent_library' is not installed"):
        Grader(libraries=["absent_library"])
    assert "pillow" in Grader(libraries=["PIL"]).libraries
