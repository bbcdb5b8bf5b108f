import base64
import re
from pathlib import Path
from tomllib import loads

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext

from courseware.assessments import loading
from courseware.editing import questions
from courseware.jobs.models import Job
from courseware.jobs.runner import drain
from courseware.teach.forms import kinds
from courseware.teach.forms.editing import question_shape
from courseware.teach.forms.nested import NestedForm
from grader.authoring.folder import load_course
from grader.questions.variant import KINDS
from tests.courseware import doing
from tests.courseware.editing.browsing import content, edit, fields, send, url, write

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)
MANUAL = (Path(__file__).parents[3] / "docs/authoring.md").read_text()
EXAMPLES = [
    question
    for block in re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    if "[[question]]" in block
    for question in loads(block)["question"]
]


@pytest.fixture
def client(world, as_):
    return as_(world.instructor)


def test_the_editor_and_these_examples_cover_every_kind():
    assert set(kinds.TITLES) == set(KINDS) == {each["kind"] for each in EXAMPLES}


def test_saving_an_untouched_form_of_any_kind_changes_nothing(world, client):
    for example in EXAMPLES:
        data = {key: value for key, value in example.items() if key not in ("slug", "use")}
        data |= {"also": ["False"]} if data["kind"] == "true-false" else {}
        made = questions.fixed_content(data, {})
        slug = questions.save(world.instructor, "", "", "adding", "graded", made)
        assert send(client, url(world, "question", slug)).status_code == 302, slug
        assert world.course.questions.get(slug=slug).versions.count() == 1, slug
    assert send(client, url(world, "question", "add-two")).status_code == 302
    assert world.course.questions.get(slug="add-two").versions.count() == 1


@pytest.mark.slow
def test_every_bundled_question_survives_its_form():
    for question in load_course(loading.BUNDLED).questions:
        if not question.generated:
            shape = question_shape([("Unit", [("t", "T")])], new=False)
            start = kinds.to_values(question.content) | {"topic": "t", "use": "graded"}
            drawn = NestedForm(shape, start, None, checked=False)
            data = QueryDict(mutable=True)
            data.update({k: str(v) for k, v in drawn.source.items() if k not in drawn.fields})
            data.update({f.name: str(f.value()) for f in drawn if f.value() is not None})
            form = NestedForm(shape, {}, data, checked=True)
            assert form.is_valid(), (question.slug, form.errors)
            values = {k: v for k, v in form.values().items() if k not in ("topic", "use")}
            images = question.content.get("images", {})
            assert questions.fixed_content(kinds.to_content(values), images) == question.content


def test_a_new_question_is_written_with_its_rows_moved_and_removed(world, client):
    address = url(world, "new_question")
    typed = {f"options-{n}-text": text for n, text in enumerate(["Mode", "Range", "Mean"])}
    page = send(client, address, typed | {"options-2-right": "on", "up": "options:2"})
    page = send(client, address, {"remove": "options:2", "prompt": "Which is best?"}, page)
    assert not world.course.questions.filter(slug="which-is-best").exists()
    send(client, address, page=page)
    assert content(world.course, "which-is-best") == {
        "kind": "choice",
        "prompt": "Which is best?",
        "options": [{"text": "Mode"}, {"text": "Mean", "right": True}],
    }


def test_a_refused_save_names_the_fault_and_keeps_what_was_typed(world, client):
    page = send(client, url(world, "question", "two-thirds"), {"decimals": "", "prompt": "Mine"})
    assert "is not a whole number" in page.text
    assert fields(page)["prompt"] == ["Mine"]
    assert content(world.course, "two-thirds")["decimals"] == 3


def test_a_second_editor_replaces_the_first_only_by_choosing_to(world, client):
    address = url(world, "question", "mean-is-baseline")
    opened = client.get(address)
    edit(world, "mean-is-baseline", prompt="The first editor's")
    for _ in range(2):
        opened = send(client, address, {"prompt": "The second editor's"}, opened)
        assert content(world.course, "mean-is-baseline")["prompt"] == "The first editor's"
    assert fields(opened)["prompt"] == ["The second editor's"]
    newer = re.search(r'<button[^>]*name="seen" value="(\d+)"', opened.text)[1]
    send(client, address, {"seen": [*fields(opened)["seen"], newer]}, opened)
    assert content(world.course, "mean-is-baseline")["prompt"] == "The second editor's"


def test_an_image_outlives_a_refusal_and_reaches_the_student(world, client):
    address = url(world, "question", "mean-is-baseline")
    upload = {"image": SimpleUploadedFile("plot.PNG", PNG), "alt": "A flat line", "truth": ""}
    refused = send(client, address, upload)
    assert refused.status_code == 200
    send(client, address, {"truth": "true"}, refused)
    prompt = doing.start(world.quiz, world.student).slots.get(position=1).variant.parsed.prompt
    assert prompt.endswith(
        f"![A flat line](data:image/png;base64,{base64.b64encode(PNG).decode()})"
    )


@pytest.mark.parametrize(
    ("data", "told"),
    [(b"<html>", "not a PNG"), (PNG + bytes(1024**2), "up to 1 MB")],
    ids=["text", "large"],
)
def test_what_is_no_small_image_is_refused(world, client, data, told):
    upload = {"image": SimpleUploadedFile("plot.png", data), "alt": "A plot"}
    assert told in send(client, url(world, "question", "two-thirds"), upload).text


def test_a_form_cannot_name_a_stored_file_as_its_image(world, client):
    forged = {"added": f"x.png {world.task.current.prepared}:x", "prompt": "![Labels](x.png)"}
    assert (
        "no image called x.png" in send(client, url(world, "question", "two-thirds"), forged).text
    )


def test_a_generator_is_previewed_by_a_worker_and_saved_untrusted(world, client):
    page = send(client, url(world, "new_question"), {"kind": "generator", "redraw": ""})
    typed = fields(page) | {"name": "Mean of four", "use": "both"}
    wait = client.post(url(world, "try_question"), typed).json()["wait"]
    assert client.get(wait).json() == {"wait": wait}
    drain()
    assert (
        len(set(re.findall(r"What is the mean of [\d, ]+", client.get(wait).json()["html"]))) == 3
    )
    client.post(url(world, "new_question"), typed)
    drain()
    version = world.course.questions.get(slug="mean-of-four").current
    assert (version.trusted, version.topic, version.kind) == (False, "adding", "number")


def test_a_previewed_generator_is_confined_and_its_error_has_a_line(world, client, tmp_path):
    canary = tmp_path / "canary"
    source = f"def generate(rng):\n    open({str(canary)!r}, 'w').close()\n"
    typed = {"kind": "generator", "topic": "adding", "use": "both", "source": source}
    wait = client.post(url(world, "try_question"), typed).json()["wait"]
    drain()
    assert "line 2" in client.get(wait).json()["html"]
    assert not canary.exists()


def test_fast_typing_leaves_one_generator_to_run(world, client):
    typed = fields(client.get(url(world, "question", "add-two")))
    for _ in range(3):
        client.post(url(world, "try_question"), typed)
    assert world.instructor.trials.count() == 1
    drain()
    assert not Job.objects.exclude(state="done").exists()


@pytest.mark.parametrize("change", [{"retire": ""}, {"use": "practice"}])
def test_a_question_that_an_assessment_needs_stays(world, client, change):
    page = send(client, url(world, "question", "two-thirds"), change)
    assert "could then not start" in page.text
    assert doing.start(world.quiz, world.student).slots.count() == 3


def test_a_retired_question_leaves_the_bank_until_it_is_saved_again(world, client):
    address = url(world, "question", "best-constant")
    send(client, address, {"retire": ""})
    assert not questions.search(world.course, "least squared").exists()
    send(client, address)
    assert questions.search(world.course, "least squared").exists()


@pytest.mark.parametrize(
    ("asked", "slugs"),
    [
        (("MEDIAN squared", "", ""), {"best-constant"}),
        (("ÉCART", "", ""), {"un-ecart"}),
        (("%", "", ""), set()),
        (("", "adding", ""), {"add-two"}),
        (("", "", "number"), {"add-two", "two-thirds"}),
        (("", "baselines", "generator"), set()),
    ],
)
def test_the_bank_is_searched_by_text_topic_and_kind(world, asked, slugs):
    write(world, "Un écart")
    assert {row.slug for row in questions.search(world.course, *asked)} == slugs


def test_the_bank_s_queries_do_not_grow_with_it(world, client):
    def queries():
        with CaptureQueriesContext(connection) as made:
            client.get(url(world, "bank"))
        return len([query for query in made if "bank_" in query["sql"]])

    before = queries()
    for number in range(5):
        write(world, f"Claim {number}")
    assert queries() == before
