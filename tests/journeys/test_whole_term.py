"""One instructor's term, by the menus alone: from last term's course to a file for Canvas."""

import csv
import io

from playwright.sync_api import expect

from tests.courseware.rosters.steps import SAMPLES
from tests.journeys.test_competition import publish_a_spreadsheet
from tests.journeys.test_editing import press
from tests.journeys.test_regrading import apply

QUESTION = """<question type="truefalse"><name><text>{0}</text></name>
<questiontext format="plain_text"><text>{1}</text></questiontext>
<answer fraction="{2}"><text>true</text></answer><answer fraction="{3}"><text>false</text></answer>
</question>"""
BANK = (
    ("Mean", "An outlier moves the mean.", 100, 0),
    ("Range", "An outlier moves the range.", 100, 0),
    ("Median", "The median is the middle value.", 0, 100),  # the key is wrong
)
MORE = "".join(f'"Learner, No {n}",{n},000{n},learner{n},Section A,,,,\n' for n in range(104, 113))

# By Canvas's ID. Up to 108 they say "true" three times, as they should. 109 to 111 get the
# mean alone right, and agree with the wrong key. 112 does nothing.
WORK = """
from courseware.assessments.models import Assessment
from courseware.rosters.models import Listing
from tests.courseware import doing
TRUE, FALSE = "0", "1"
quiz, cup = (Assessment.objects.get(slug=slug) for slug in ("averages-quiz", "churn"))
places = {int(row.canvas_id): row.enrolment for row in Listing.objects.all()}
for number in range(101, 112):
    attempt = doing.start(quiz, places[number])
    for slot in attempt.slots.all():
        agrees = number <= 108 or slot.variant.version.question.slug.startswith("mean")
        doing.answer(attempt, slot.position, TRUE if agrees else FALSE)
    doing.hand_in(attempt)
reference = cup.task_items[0].task.draft.outcome.texts["reference.py"].encode()
doing.submit(cup, places[101], reference, grade=False)
doing.submit(cup, places[109], b"def predict(X): return ['stayed'] * len(X)", grade=False)
"""


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name, exact=True).click()


def upload(page, label, name, text):
    page.get_by_label(label).set_input_files(
        {"name": name, "mimeType": "", "buffer": text.encode()}
    )


def copy_the_course(page):
    follow(page, "Create a course")
    page.get_by_label("Title").fill("Autumn term")
    start = page.get_by_label("Start from")
    start.select_option(start.get_by_text("A copy of A small course").get_attribute("value"))
    press(page, "Create")
    expect(page.get_by_role("link", name="Sums quiz")).to_be_visible()


def import_the_roster(page):
    page.get_by_role("link", name="Import a roster").click()
    exported = (SAMPLES / "canvas.csv").read_text().replace("Quiz (1234)", "Averages quiz (1234)")
    upload(page, "Roster file", "grades.csv", exported + MORE)
    press(page, "Preview")
    expect(page.locator(".tile dd")).to_have_text(["12", "0", "0", "0"])
    page.get_by_role("button", name="Import").click()


def make_a_quiz_from_moodle(page):
    follow(page, "Questions", "Import and export")
    questions = "".join(QUESTION.format(*each) for each in BANK)
    upload(page, "Question bank", "Averages.xml", f"<quiz>{questions}</quiz>")
    press(page, "Preview the import")
    press(page, "Import them")
    follow(page, "See the questions")
    for _, prompt, *_ in BANK:
        page.get_by_role("listitem").filter(has_text=prompt).get_by_role("checkbox").check()
    press(page, "Make an assessment of those ticked")
    page.get_by_label("Title").fill("Averages quiz")
    press(page, "Save")
    page.get_by_role("button", name="Open now").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Open")


def close(page, title):
    follow(page, "Assessments", title)
    page.get_by_role("button", name="Close now").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Closed")


def fix_the_flagged_key(page):
    follow(page, "See the analysis")
    expect(page.get_by_text("8 of the 8 strongest students missed it")).to_be_visible()
    follow(page, "Check the key and regrade")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Regrade median")
    press(page, "Make it the key")
    apply(page, "The median is the middle value")


def export_for_canvas(page):
    follow(page, "Gradebook", "Other exports")
    page.get_by_role("link", name="Canvas").click()
    with page.expect_download() as download:
        press(page, "Download")
    return list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))


def test_a_term_runs_from_a_copied_course_to_marks_for_canvas(small_site, visit):
    page = visit(small_site, "instructor")
    copy_the_course(page)
    import_the_roster(page)
    make_a_quiz_from_moodle(page)
    follow(page, "Assessments", "Task from a spreadsheet")
    publish_a_spreadsheet(page, inspect=lambda *_: None)
    small_site.wait_until_idle()
    small_site.python(WORK)
    small_site.wait_until_idle()

    close(page, "Churn")
    follow(page, "Leaderboard")
    expect(page.locator(".board")).to_contain_text("Élève Première")
    close(page, "Averages quiz")
    fix_the_flagged_key(page)

    possible, *rows = export_for_canvas(page)
    columns = ("Averages quiz (1234)", "Churn")
    assert [possible[column] for column in columns] == ["3", "10"]
    # With the key mended, three right answers earn 3 and one earns 1. The reference earns all
    # of the task's points, a constant earns none, and so does work that is missing.
    quiz = dict.fromkeys(range(101, 109), "3") | dict.fromkeys(range(109, 112), "1") | {112: "0"}
    marks = {int(row["ID"]): tuple(row[column] for column in columns) for row in rows}
    assert marks == {n: (mark, "10" if n == 101 else "0") for n, mark in quiz.items()}
