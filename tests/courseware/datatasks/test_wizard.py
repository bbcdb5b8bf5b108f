"""The wizard's pages, with the real jobs and sandbox."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from courseware import files
from courseware.datatasks import drafts
from courseware.datatasks.models import Draft
from courseware.jobs.runner import drain
from courseware.refusal import Refused
from tests.courseware import doing
from tests.courseware.datatasks.tables import csv, customers


class Wizard:
    def __init__(self, world, as_, content, name="churn_2024.csv"):
        self.client, self.course = as_(world.instructor), world.course
        upload = {"file": SimpleUploadedFile(name, content)}
        self.columns = self.client.post(
            reverse("teach:new_task", args=[self.course.id]), upload
        ).url
        self.trial = self.columns.removesuffix("columns/")
        drain()

    @property
    def draft(self):
        return Draft.objects.first()

    def post(self, url, **data):
        reply = self.client.post(url, data)
        drain()
        return reply

    def change(self, **changes):
        form = self.client.get(self.trial).context["settings"]
        data = {field.name: field.value() for field in form if field.value() is not None}
        return self.post(self.trial, **data | changes, **{"try": ""})

    def publish(self, **changes):
        data = {"trial": self.draft.trial, "title": "Churn", "prompt": "Predict.", "points": 10}
        return self.post(self.trial, **data | changes, visible="on", publish="")


def test_a_workbook_with_a_leak_becomes_a_task_whose_reference_earns_full_marks(world, as_):
    frame, book = customers(), io.BytesIO()
    frame.loc[:2, "status"] = None
    frame.to_excel(book, index=False)
    wizard = Wizard(world, as_, book.getvalue(), "churn.xlsx")
    wizard.post(wizard.columns, target=5)
    assert "Leave out refund" in wizard.client.get(wizard.trial).text
    assert "passed the audit" in wizard.publish().text
    assert not world.course.tasks.filter(slug="churn").exists()

    wizard.post(wizard.trial, leave_out=4)
    outcome = wizard.draft.outcome
    assert (outcome.incomplete_rows, len(outcome.models)) == (3, 4)
    assert "settings changed" in wizard.publish(trial=1).text
    assert "Give a year" in wizard.publish(closes="9999-01-01T09:00").text
    for _ in range(2):
        wizard.publish(title='Who "leaves"?', leaderboard="on")
    work = world.course.assessments.get(slug="churn")
    version = world.course.tasks.get(slug="churn").current
    assert (work.policy.leaderboard, version.card.task.title) == ("aliases", 'Who "leaves"?')
    assert version.card.anchors == outcome.card.anchors
    assert files.get(version.downloads["train.csv"]).startswith(b"calls,age,plan,status\n")
    for name in ("starter.py", "starter.ipynb"):
        code = files.get(version.downloads[name])
        assert doing.submit(work, world.student, code, check=True, name=name).state == "checked"
    assert outcome.starter_mark == 0  # one split on `calls` would earn most of the mark
    doing.submit(work, world.classmate, files.get(version.sources["reference.py"]))
    assert doing.cell(work, world.classmate).earned == 10


def test_settings_can_be_changed_and_those_that_cannot_work_are_explained(world, as_):
    wizard = Wizard(world, as_, csv(customers()))
    wizard.post(wizard.columns, target=5)
    proposed = wizard.draft.choices
    wizard.change()
    assert wizard.draft.choices == proposed
    assert "Regression predicts numbers" in wizard.change(kind="regression").text
    assert "No column is left" in wizard.change(left_out=range(5)).text
    assert "be left out" in wizard.change(split="time-0").text
    wizard.change(metric="roc_auc", positive=0, split="group-2", hidden=50)
    task = wizard.draft.outcome.card.task
    assert (task.metrics[0], task.positive) == ("roc_auc", "stayed")
    assert (task.split.group, task.split.hidden) == ("age", 0.5)


def test_a_trial_of_older_settings_is_thrown_away(world, as_):
    wizard = Wizard(world, as_, csv(customers()))
    wizard.client.post(wizard.columns, {"target": 1})
    wizard.post(wizard.columns, target=5)
    assert wizard.draft.outcome.card.task.target == "status"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a,a\n1,2\n", "two columns are called"),
        (b"a\n1\n2\n", "one column"),
        (b"a,b\n", "no values"),
        (b",".join(b"c%d" % n for n in range(1001)) + b"\n" + b"1," * 1000 + b"1", "1,000 columns"),
    ],
    ids=range(4),
)
def test_an_unusable_file_is_refused_with_the_cause(world, as_, content, cause):
    wizard = Wizard(world, as_, content)
    assert cause in wizard.client.get(wizard.columns).text


def test_too_few_rows_are_named_and_a_bad_target_is_refused(world, as_):
    wizard = Wizard(world, as_, b"a,b,c\n1,x,0\n2,y,0\n")
    for target in ("2", "9", "x"):
        assert wizard.post(wizard.columns, target=target).status_code == 403
    wizard.post(wizard.columns, target=1)
    assert "too few rows" in wizard.client.get(wizard.trial).text


def test_drafts_are_limited_and_never_take_the_name_of_other_work(world):
    made = [drafts.start(world.instructor, "Line.csv", b"a") for _ in range(drafts.MAX_DRAFTS)]
    assert [draft.slug for draft in made[:2]] == ["line-2", "line-3"]
    with pytest.raises(Refused, match="20 drafts"):
        drafts.start(world.instructor, "more.csv", b"a")
    drafts.discard(made[0])
    drain()
    assert drafts.start(world.instructor, "表.csv", b"a").slug == "task"
