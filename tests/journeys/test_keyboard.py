"""The main jobs of staff, with no mouse and on a screen as narrow as a phone's."""

import re

import pytest
from playwright.sync_api import expect

from tests.courseware.accounts.ways import shown
from tests.courseware.datatasks.tables import csv, customers
from tests.courseware.rosters.steps import SAMPLES
from tests.journeys.keys import Keys, faults_of
from tests.journeys.site import PASSWORD

pytestmark = pytest.mark.slow

SCENE = """
from types import SimpleNamespace
from courseware.courses.models import Enrolment
from tests.courseware import cast, doing
from tests.courseware.marking import scenes
people = {each.user.username: each for each in Enrolment.objects.all()}
course = people["student"].course
world = SimpleNamespace(course=course, exam=course.assessments.get(slug="exam"), **people)
for student, third in ((world.student, "0.667"), (world.classmate, "0.333")):
    scenes.essay(world, student, "An RMSE of 3 says little until you know what a guess gets.")
    doing.sit(course.assessments.get(slug="quiz"), student, {2: third})
cast.enrol(course, "leaver")
cast.account("administrator", is_superuser=True, is_staff=True)
"""


@pytest.fixture(scope="module")
def site(small_site):
    small_site.python(SCENE)
    small_site.wait_until_idle()
    return small_site


@pytest.fixture
def at(site, visit):
    def signed_in(address, username="instructor"):
        keys = Keys(visit(site, viewport={"width": 375, "height": 740}))
        keys.page.goto(address)
        keys.type("Username", username)
        keys.type("Password", PASSWORD)
        keys.send("Sign in")
        return keys

    return signed_in


def focus(keys):
    return keys.page.locator(":focus")


def check(keys):
    keys.page.wait_for_load_state()
    assert faults_of(keys.page) == []


def test_the_skip_links_lead_past_the_menu_and_past_the_class(at):
    keys = at("/teach/1/people/")
    for key in ("Tab", "Enter", "Tab"):
        keys.page.keyboard.press(key)
    expect(focus(keys)).to_contain_text("Go to adding and importing people")
    keys.page.keyboard.press("Enter")
    keys.page.keyboard.press("Tab")
    expect(keys.page.locator("#beside :focus")).to_be_in_viewport()


def test_a_course_is_made_and_its_roster_imported(at):
    keys = at("/")
    keys.follow("Create a course")
    check(keys)
    keys.type("Title", " ")
    keys.send("Create")
    expect(keys.page.get_by_label("Title")).to_be_focused()
    keys.page.keyboard.type("Statistics")
    keys.reach(keys.page.get_by_label("Start from"))
    keys.page.keyboard.press("ArrowDown")
    expect(focus(keys)).to_have_value("empty")
    keys.send("Create")
    keys.follow("Import a roster")
    check(keys)
    keys.choose_file("Roster file", "class.csv", (SAMPLES / "canvas.csv").read_bytes())
    keys.send("Preview")
    keys.reach(keys.named("button", "Import"))
    check(keys)
    keys.send("Import")
    expect(keys.page.locator("[data-refresh]")).to_have_count(0)
    keys.follow("People")
    expect(keys.page.get_by_role("heading", name="4 listed")).to_be_visible()
    keys.type("Find a person", "third")
    keys.send("Find")
    expect(keys.named("button", "Find")).to_be_focused()


def test_a_question_is_written_and_its_options_put_in_order(at):
    keys = at("/teach/1/bank/")
    keys.follow("New question")
    keys.type("Prompt", "Which is the middle value?")
    texts = keys.page.get_by_label("Text", exact=True)
    for number, text in enumerate(["Mean", "Mode", "Median", "Range"]):
        keys.reach(texts.nth(number))
        keys.page.keyboard.type(text)
    keys.press("Remove option 4")
    expect(texts).to_have_count(3)
    expect(texts.nth(2)).to_be_focused()
    keys.press("Move option 3 up")
    expect(keys.named("button", "Move option 2 up")).to_be_focused()
    keys.page.keyboard.press("Enter")
    expect(texts.first).to_be_focused()
    expect(texts.first).to_have_value("Median")
    keys.send("Save")
    expect(focus(keys)).to_have_attribute("role", "alert")  # no option is right yet
    keys.press("Right", "checkbox")
    expect(keys.page.locator("[data-variants] article")).to_have_count(1)
    check(keys)
    keys.send("Save")
    expect(focus(keys)).to_have_text("The question was saved.")


def test_the_code_editor_can_be_left(at):
    keys = at("/teach/1/bank/")
    keys.follow("New question")
    keys.reach(keys.page.get_by_label("Kind"))
    keys.page.keyboard.press("End")
    expect(keys.page.locator("[data-variants] article")).to_have_count(3)
    expect(keys.page.get_by_label("Kind")).to_be_focused()
    check(keys)


def test_an_assessment_is_assembled_and_opened(at):
    keys = at("/teach/1/")
    check(keys)
    keys.follow("New assessment")
    keys.type("Title", "By keyboard")
    keys.press("Add a question")
    expect(keys.named("group", "Item 1").get_by_label("Question")).to_be_focused()
    keys.page.keyboard.type("two-thirds")
    check(keys)
    keys.send("Save")
    check(keys)
    keys.send("Open now")
    expect(keys.page.get_by_role("heading", level=1)).to_contain_text("Open")
    expect(keys.page.locator("main:focus-within")).to_be_visible()
    keys.follow("Times and rules")
    check(keys)


def test_a_spreadsheet_becomes_a_task(at):
    keys = at("/teach/1/new-task/")
    keys.choose_file("Spreadsheet", "churn.csv", csv(customers()))
    keys.send("Upload")
    counts = keys.page.locator(".counts").first
    keys.reach(keys.named("checkbox", "counts"))
    expect(counts).to_be_hidden()
    keys.page.keyboard.press("Space")
    expect(counts).to_be_visible()
    keys.reach(keys.named("radio", "status"))
    check(keys)
    keys.send("Continue")
    expect(keys.named("button", "Leave out refund")).to_be_visible(timeout=120_000)
    keys.send("Leave out refund")
    expect(keys.named("button", "Publish")).to_be_visible(timeout=120_000)
    check(keys)
    keys.send("Publish")
    expect(focus(keys)).to_have_text("Churn is published.")


def test_a_page_that_waits_for_a_worker_keeps_the_focus(at):
    keys = at("/teach/1/")
    waiting = keys.page.request.get("/teach/1/").text()
    waiting = waiting.replace("</main>", "<div><p data-refresh>Step N</p></div></main>")
    steps = iter(range(1000))
    keys.page.route(
        "**/teach/1/",
        lambda route: route.fulfill(
            body=waiting.replace("Step N", f"Step {next(steps)}"), content_type="text/html"
        ),
    )
    keys.page.reload()
    keys.reach(keys.named("link", "New assessment"))
    progress = keys.page.locator("[data-refresh]")
    expect(progress).not_to_have_text(progress.inner_text())
    expect(focus(keys)).to_have_text("New assessment")
    keys.page.unroute("**/teach/1/")
    expect(progress).to_have_count(0)
    expect(focus(keys)).to_have_text("New assessment")


def test_an_exam_is_invigilated(at):
    keys = at("/teach/1/a/exam/")
    keys.follow("Invigilate")
    keys.type("Message", "Give three decimals")
    keys.send("Announce")
    keys.reach(keys.named("button", "Take down"))
    clock = keys.page.get_by_text("As of")
    expect(clock).not_to_have_text(clock.inner_text())
    expect(focus(keys)).to_have_text("Take down")
    keys.send("Take down")
    expect(keys.page.locator("main:focus-within")).to_be_visible()
    check(keys)


def test_answers_are_marked_by_a_rubric(at):
    keys = at("/teach/1/marking/")
    keys.follow("why-a-baseline")
    keys.send("Mark the next answer")
    check(keys)
    keys.reach(keys.page.locator("[data-points]").first)
    keys.page.keyboard.press("Space")
    expect(keys.page.locator("output.big")).to_have_text("4")
    keys.send("Save and next")
    expect(keys.page.get_by_text("1 of 2 marked")).to_be_visible()
    keys.follow("Change the rubric")
    check(keys)


def test_a_key_is_corrected(at):
    keys = at("/teach/1/a/quiz/")
    keys.follow("Regrade a question")
    keys.follow("two-thirds")
    check(keys)
    keys.send("Make it the key")
    keys.reach(keys.page.get_by_label("Reason"))
    check(keys)
    keys.type("Reason", "The question meant the other third")
    keys.send("Apply")
    expect(keys.named("link", "Back to the question")).to_be_visible()


def test_a_mark_is_overridden_and_the_gradebook_downloaded(at):
    keys = at("/teach/1/gradebook/")
    check(keys)
    keys.reach(keys.page.locator("th.work a[href*='/quiz/']"))
    keys.page.keyboard.press("Enter")
    keys.type("Test Student", "many")
    keys.type("Reason", "Sat on paper")
    keys.send("Save marks")
    expect(keys.page.get_by_label("Test Student")).to_be_focused()
    keys.page.keyboard.type("1")
    keys.send("Save marks")
    expect(focus(keys)).to_have_class("notice good")
    keys.follow("Gradebook")
    with keys.page.expect_download() as download:
        keys.press("Download CSV", "link")
    assert "classmate" in download.value.path().read_text()
    keys.follow("Insights")
    expect(keys.named("button", "Update")).to_be_visible()
    check(keys)


def test_an_administrator_makes_a_token_erases_a_student_and_adds_a_factor(at):
    keys = at("/", "administrator")
    keys.follow("Status")
    keys.follow("Personal data")
    keys.follow("Test Leaver")
    keys.send("Make a copy")
    expect(keys.named("link", "Download the zip")).to_be_visible()
    check(keys)
    keys.type("Type their username", "leaver")
    keys.send("Erase for good")
    expect(keys.page.get_by_text("They were erased")).to_be_visible()

    keys.follow("Test Administrator")
    keys.follow(re.compile("token", re.IGNORECASE))
    keys.type("Name", "Laptop")
    keys.type("Password", PASSWORD)
    keys.send("Make it")
    assert keys.reach(keys.named("link", "I have copied it")) <= 3
    keys.follow("Your account")
    keys.follow("Turn on")
    keys.type("Password", PASSWORD)
    keys.type("Code from", shown(keys.page.locator("#key").inner_text().replace(" ", "")))
    keys.send("Turn on")
    expect(keys.page.get_by_role("heading", level=1)).to_have_text("Two-factor sign-in is on")
    check(keys)
