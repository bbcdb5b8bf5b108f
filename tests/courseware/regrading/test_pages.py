import csv
import io

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from courseware import files
from courseware.bank.models import TaskVersion
from courseware.jobs.runner import drain
from courseware.regrading import task_files
from courseware.teach.forms.regrading import TaskChangeForm
from tests.courseware import cast, doing
from tests.courseware.regrading import steps


def question_url(world, slug="two-thirds"):
    return reverse("teach:regrade_question", args=[world.course.id, "quiz", slug])


def test_a_students_answer_is_picked_previewed_and_applied_with_a_reason(world, as_):
    doing.sit(world.quiz, world.student, {2: "0.333"})
    doing.sit(world.quiz, world.classmate, {2: "0.3330"})
    client = as_(world.instructor)
    page = client.get(question_url(world))
    [(_, _, [given])] = page.context["given"]
    assert (given.words, given.count, given.credit) == ("0.333", 2, 0)
    picked = {"base": page.context["base"].id, "seed": given.seed, "a-s0-0": given.raw["s0-0"]}
    url = client.post(question_url(world), picked | {"action": "accept"}).url
    assert "<progress" in client.get(url).text
    drain()
    assert "Test Classmate" in client.get(url).text
    assert (
        "required" in client.post(url, {"edition": 1, "why": " "}).context["form"].errors["why"][0]
    )
    client.post(url, {"edition": 1, "why": "<b>Both</b> fit"})
    drain()
    assert "&lt;b&gt;Both" in client.get(reverse("teach:regrades", args=[world.course.id])).text
    sheet = client.get(reverse("teach:gradebook_file", args=[world.course.id, "csv"])).getvalue()
    header, *rows = csv.reader(io.StringIO(sheet.decode("utf-8-sig")))
    column = next(n for n, title in enumerate(header) if "Sums quiz" in title)
    assert [row[column] for row in rows] == ["1", "1"]


def test_a_key_that_cannot_be_read_is_refused_with_what_was_typed_kept(world, as_):
    client = as_(world.instructor)
    base = client.get(question_url(world)).context["base"]
    page = client.post(question_url(world), {"base": base.id, "seed": 0, "a-s0-0": "a third"})
    assert "be a key" in page.text
    assert 'value="a third"' in page.text


def test_the_key_of_another_question_cannot_be_changed_from_this_page(world, as_):
    other = steps.question(world, "mean-is-baseline").latest.variants.get()
    as_(world.instructor).post(question_url(world), {"base": other.id, "seed": 0, "a-s0-0": "1"})
    assert not world.course.regrades.exists()


def test_generated_and_open_questions_say_what_to_do_instead(world, as_):
    client = as_(world.instructor)
    assert "mend the question" in client.get(question_url(world, "add-two")).text
    assert "no key to correct" in client.get(question_url(world, "why-a-baseline")).text


def test_a_task_form_sent_back_with_a_browsers_line_ends_changes_only_what_was_edited(world, as_):
    client = as_(world.instructor)
    url = reverse("teach:regrade_task", args=[world.course.id, "line"])
    shown = client.get(url).context["form"].initial
    sent = {name: str(value or "").replace("\n", "\r\n") for name, value in shown.items()}
    sent["base"] = world.task.current_id
    assert "Nothing was changed" in client.post(url, sent).text
    client.post(url, sent | {"metric": "r2"})
    old, new = world.task.current.sources, world.course.regrades.get().target.sources
    assert [path for path in new if new[path] != old[path]] == ["task.toml"]
    regrade = steps.previewed(world.course.regrades.get())
    assert regrade.target.card.task.metrics == ("r2", "mse")
    assert (
        "R², MSE" in client.get(reverse("teach:regrade", args=[world.course.id, regrade.id])).text
    )


def test_an_uploaded_table_replaces_the_tasks_data(world):
    manifest = task_files.text_of(world.task.current, "task.toml")
    manifest = manifest.replace('generate = "data.py"', 'data = "line.csv"').encode()
    card = world.task.current.card_data
    card["task"] |= {"generate": None, "data": "line.csv"}
    sources = {"task.toml": files.put(manifest), "line.csv": files.put(b"a,y\n1,2\n")}
    base = TaskVersion(task=world.task, sources=sources, card_data=card)
    upload = {"data": SimpleUploadedFile("mended.csv", b"a;y\r\n1;3\r\n")}
    form = TaskChangeForm({"metric": "mse"}, upload, base)
    assert form.is_valid()
    assert files.get(form.sources()["line.csv"]) == b"a;y\r\n1;3\r\n"


def test_queries_do_not_grow_with_the_class(world, as_):
    client, counts = as_(world.instructor), []
    for size in (1, 6):
        for number in range(size):
            doing.sit(world.quiz, cast.enrol(world.course, f"s{size}-{number}"), {2: "0.333"})
        drain()
        regrade = steps.propose_key(world, "1/3")
        with CaptureQueriesContext(connection) as queries:
            drain()
            client.get(question_url(world))
            client.get(reverse("teach:regrade", args=[world.course.id, regrade.id]))
        counts.append(len([query for query in queries if "jobs_job" not in query["sql"]]))
        steps.deciding.discard(regrade)
    assert counts[1] <= counts[0]


def test_an_old_tab_is_shown_the_new_preview_before_it_can_apply(world, as_):
    regrade = steps.previewed(steps.propose_key(world, "1/3"))
    client, url = (
        as_(world.instructor),
        reverse("teach:regrade", args=[world.course.id, regrade.id]),
    )
    client.post(url, {"action": "refresh"})
    drain()
    page = client.post(url, {"edition": 1, "why": "It was wrong"})
    assert "preview has changed" in page.text
    assert 'name="edition" value="2"' in page.text
    client.post(url, {"edition": 2, "why": "It was wrong"})
    assert steps.previewed(regrade).state == "applied"
