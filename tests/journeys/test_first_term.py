"""From `heldout up --demo` to a downloaded gradebook, through the real worker."""

import csv
import io
import json
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.journeys import stocked
from tests.journeys.site import ROOT, eventually

TASKS = ROOT / "courseware/lectures/tasks"
SLOW_MODEL = """
import time
from sklearn.linear_model import LinearRegression
from sklearn.impute import SimpleImputer
from sklearn.compose import make_column_transformer, make_column_selector
from sklearn.pipeline import make_pipeline
time.sleep(2)
numbers = (SimpleImputer(), make_column_selector(dtype_include="number"))
model = make_pipeline(make_column_transformer(numbers), LinearRegression())
"""
KEYS = """
import json
from courseware.attempts.models import Attempt
from grader import questions
slots = Attempt.objects.get(id={}).slots.all()
print(json.dumps([questions.solution(s.variant.parsed, s.seed).raw for s in slots]))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with stocked.demonstration(tmp_path_factory) as running:
        yield running


def give(form, raw):
    for name, text in raw.items():
        control = form.locator(f"[name='a-{name}']")
        if control.first.get_attribute("type") in ("radio", "checkbox"):
            for value in filter(None, text.split(",")):
                form.locator(f"[name='a-{name}'][value='{value}']").check()
        elif control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(text)
        else:
            control.fill(text)


def take_quiz(page, site, slug, inspect):
    """Answer every question rightly, and return what was asked."""
    page.goto(f"/c/1/a/{slug}/")
    inspect(page, "assessment")
    page.get_by_role("button", name="Start").click()
    page.wait_for_url("**/attempts/*/1/")
    asked = []
    for number, raw in enumerate(json.loads(site.python(KEYS.format(page.url.split("/")[-3]))), 1):
        form = page.locator("form[data-page]:visible")
        expect(form.get_by_role("heading", level=1)).to_contain_text(f"Question {number} ")
        give(form, raw)
        asked.append(form.inner_text())
        expect(page.locator(".navigator [data-state=complete]")).to_have_count(number)
        if number == 3:
            inspect(page, f"question-{slug}")
        form.get_by_role("link", name=re.compile("Next|Review")).click()
    expect(page.get_by_text("Every question is answered.")).to_be_visible()
    inspect(page, "summary")
    page.get_by_role("button", name="Hand in").click()
    expect(page.get_by_text("Receipt")).to_be_visible()
    earned, possible = page.locator(".big .mark").inner_text().split(" / ")
    assert earned == possible
    return "\n".join(asked)


def write_code(page, code):
    page.locator(".cm-content").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(code)


def test_it_says_where_it_is_and_who_can_connect(site):
    assert f"Heldout is running at {site.url}" in site.output
    assert "Only this machine can connect" in site.output
    assert site.passwords.keys() == {"instructor", "student"}


def test_a_student_takes_quizzes_and_has_models_graded_and_the_instructor_sees_it(
    site, visit, inspect
):
    student = visit(site, "student", site.passwords["student"])
    inspect(student, "home")
    student.get_by_role("link", name="Introduction to Data Science").click()
    expect(student.get_by_role("heading", name="Due next")).to_be_visible()
    student.get_by_role("link", name="Classification metrics", exact=True).first.click()
    expect(student.locator(".katex").first).to_be_visible()
    inspect(student, "unit")

    asked = take_quiz(student, site, "classification-metrics-quiz", inspect)
    review = student.url
    assert all(word in asked for word in ("True", "accuracy", "precision", "recall", "F1"))
    expect(student.get_by_text("Explanation", exact=True)).to_have_count(0)
    asked = take_quiz(student, site, "regression-metrics-quiz", lambda *_: None)
    assert all(word in asked for word in ("MSE", "MAE"))
    assert "task" in take_quiz(student, site, "task-classification-quiz", inspect)

    student.goto("/c/1/a/house-prices-lab/tasks/house-prices/")
    with student.expect_download() as download:
        student.get_by_role("link", name="Download train.csv").click(timeout=200_000)
    assert "price" in pd.read_csv(download.value.path())
    with student.expect_download() as download:
        student.get_by_role("link", name="Download starter.py").click()
    assert download.value.path().read_bytes() == (TASKS / "house-prices/starter.py").read_bytes()

    result = student.locator("#result")
    student.evaluate("""() => {
        window.states = [];
        new MutationObserver(() => {
            const state = document.querySelector("#result [data-state]").dataset.state;
            if (states.at(-1) !== state) states.push(state);
        }).observe(document.querySelector("#result"), { childList: true });
    }""")
    write_code(student, SLOW_MODEL)
    student.get_by_role("button", name="Submit").click()
    expect(result.get_by_text("Provisional mark")).to_be_visible(timeout=120_000)
    assert student.evaluate("states") == ["waiting", "running", "scored"]
    expect(result.locator("dt")).to_have_text(["Provisional mark", "MSE", "R²"])
    result.get_by_text("Residuals as numbers").click()
    counts = result.locator(".figures td.number").all_inner_texts()
    expect(result).to_contain_text(f"On {sum(map(int, counts))} public rows")

    write_code(student, "import pandas as pd\n\npd.read_csv('train.csv')['no_such_column']\n")
    student.get_by_role("button", name="Submit").click()
    expect(result.locator(".traceback")).to_contain_text("Line 3")
    expect(result).to_contain_text("This cost no attempt")
    inspect(student, "task-error")

    student.get_by_label("Or upload a file").set_input_files(TASKS / "house-prices/reference.py")
    student.get_by_role("button", name="Submit").click()
    expect(result.locator(".tile.accent")).to_contain_text("100%")
    expect(student.locator("#history .rows > li")).to_have_count(3)
    expect(student.locator("#history .rows > li").first).to_contain_text("Counts")
    inspect(student, "task-regression")

    student.goto("/c/1/a/spam-lab/tasks/spam/")
    student.get_by_role("button", name="Submit").click(timeout=200_000)
    expect(result.locator("dt")).to_have_text(["Provisional mark", "F1", "Accuracy"])
    expect(result.locator(".matrix")).to_contain_text("Predicted")
    inspect(student, "task-classification")
    student.goto("/c/1/")
    expect(student.get_by_text("See every mark")).to_be_visible()
    inspect(student, "course")

    instructor = visit(site, "instructor", site.passwords["instructor"])
    instructor.goto("/teach/1/")
    inspect(instructor, "teach-course")
    instructor.goto("/teach/1/a/classification-metrics-quiz/?q=demo")
    inspect(instructor, "teach-assessment")
    instructor.get_by_role("link", name="Demo Student").click()
    instructor.get_by_role("link", name="Attempt 1").click()
    expect(instructor.locator(".verdict").first).to_have_text("Right")
    inspect(instructor, "teach-attempt")
    instructor.goto("/teach/1/a/classification-metrics-quiz/")
    instructor.get_by_role("button", name="Close now").click()
    expect(instructor.get_by_role("heading", level=1)).to_contain_text("Closed")

    instructor.goto("/teach/1/a/house-prices-lab/?q=demo")
    instructor.get_by_role("link", name="Demo Student").click()
    inspect(instructor, "teach-work")
    instructor.get_by_role("link", name="reference.py").click()
    expect(instructor.get_by_text("Final mark")).to_be_visible()
    expect(instructor.locator(".listing")).to_contain_text("sklearn")
    instructor.get_by_role("link", name="Gradebook").click()
    with instructor.expect_download() as download:
        instructor.get_by_role("link", name="Download CSV").click()
    rows = csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig")))
    row = next(row for row in rows if row["Username"] == "student")
    assert [mark for title, mark in row.items() if title.startswith("Lab: House prices")] == ["10"]

    explanations = student.get_by_text("Explanation", exact=True)
    eventually(lambda: student.goto(review) and explanations.count())
    inspect(student, "review")


def test_practice_explains_a_wrong_answer_at_once(site, visit, inspect):
    student = visit(site, "student", site.passwords["student"])
    student.goto("/c/1/units/regression-metrics/")
    student.get_by_role("button", name="Practise this unit").click()
    number = student.locator(".entry.number input")
    for _ in range(60):
        student.get_by_role("button", name="Skip").wait_for()
        if number.count() == 1:
            break
        with student.expect_navigation():
            student.get_by_role("button", name="Skip").click()
    number.fill("1,250")
    expect(student.locator("output")).to_have_class("problem")
    number.fill("−2/3")
    expect(student.locator("output")).to_contain_text("Read as")
    student.get_by_role("button", name="Check my answer").click()
    expect(student.locator(".verdict").first).to_contain_text(re.compile("Not right|Not answered"))
    expect(student.get_by_text("Explanation", exact=True).first).to_be_visible()
    inspect(student, "practice-feedback")
    student.get_by_role("link", name="Practice", exact=True).click()
    inspect(student, "practice")
    student.get_by_role("button", name="Review my weak topics").click()
    expect(student.get_by_role("button", name="Check my answer")).to_be_visible()


def test_a_table_that_does_not_fit_says_that_there_is_more(site, visit):
    student = visit(site, "student", site.passwords["student"])
    student.goto("/c/1/")
    student.get_by_role("link", name="Classification metrics", exact=True).first.click()
    table = student.locator(".prose table").first
    below = "table => getComputedStyle(table, '::after').content"
    assert table.evaluate(below) == "none"
    table.evaluate("table => table.style.maxWidth = '3rem'")
    expect(table).to_have_attribute("tabindex", "0")
    assert "Scroll sideways" in table.evaluate(below)


def test_a_reader_in_another_zone_sees_a_deadline_in_both(site, visit):
    for zone, shown in (
        ("UTC", r"18:00 UTC$"),
        ("Asia/Tokyo", r"03:00 .*Course time: .*18:00 UTC$"),
    ):
        student = visit(site, "student", site.passwords["student"], timezone_id=zone)
        student.goto("/c/1/a/regression-metrics-quiz/")
        closes = student.locator("dt:text-is('Closes') + dd")
        expect(closes.locator("time[title]")).to_be_visible()
        expect(closes).to_have_text(re.compile(shown))
        expect(closes.locator(".hint")).to_have_count(int(zone != "UTC"))


def test_an_instructor_creates_a_course_and_students_get_in_by_code(site, visit, inspect):
    instructor = visit(site, "instructor", site.passwords["instructor"])
    instructor.get_by_role("link", name="Create a course").click()
    instructor.get_by_label("Title").fill("Spring term")
    instructor.get_by_label("Time zone").select_option("Europe/Rome")
    instructor.get_by_role("button", name="Create").click()
    instructor.get_by_role("link", name="Lab: House prices").click(timeout=200_000)
    instructor.get_by_role("button", name="Close now").click()
    instructor.get_by_role("button", name="Open now").click()
    expect(instructor.get_by_role("heading", level=1)).to_contain_text("Open")
    instructor.get_by_role("link", name="Times and rules").click()
    inspect(instructor, "teach-rules")
    instructor.get_by_role("link", name="People").click()
    instructor.get_by_role("button", name="Make a join code").click()
    join_code = instructor.locator("#join-code").inner_text()
    inspect(instructor, "teach-people")
    instructor.get_by_label("People", exact=True).fill("added, Added, Student, 000123")
    instructor.get_by_role("button", name="Add", exact=True).click()
    sign_in_code = instructor.locator(".code").inner_text()

    for code, names in ((sign_in_code, {}), (join_code, {"Last name": "J", "Username": "Joiner"})):
        newcomer = visit(site)
        newcomer.goto("/")
        inspect(newcomer, "sign-in")
        newcomer.get_by_role("link", name="Enter a code").click()
        newcomer.get_by_label("Code").fill(code.lower().replace("-", " "))
        newcomer.get_by_role("button", name="Continue").click()
        for label, text in names.items():
            newcomer.get_by_label(label).fill(text)
        expect(newcomer.locator("[type=password]")).to_have_count(2)
        for box in newcomer.locator("[type=password]").all():
            box.fill("a long enough phrase")
        newcomer.locator("main button").click()
        expect(newcomer.get_by_role("heading", name="Spring term")).to_be_visible()
