"""From a spreadsheet to a final leaderboard, through the real worker."""

from playwright.sync_api import expect

from tests.courseware.datatasks.tables import csv, customers
from tests.journeys.site import eventually

ENTER = """
from courseware.assessments.models import Assessment
from tests.courseware import cast, doing
work = Assessment.objects.get(slug="churn")
for n, cut in enumerate((0.2, 0.6, 0.8, 1.0, 1.2)):
    code = f"def predict(X): return ['left' if x > {cut} else 'stayed' for x in X['calls']]"
    doing.submit(work, cast.enrol(work.course, f"entrant{n}"), code.encode(), grade=False)
"""
CLOSE = """
from datetime import timedelta
from django.utils import timezone
from courseware.assessments.models import Assessment
work = Assessment.objects.get(slug="churn")
work.rules["closes"] = (timezone.now() - timedelta(minutes=1)).isoformat()
work.save()
"""


def publish_a_spreadsheet(teacher, inspect):
    inspect(teacher, "wizard-upload")
    table = {"name": "churn.csv", "mimeType": "text/csv", "buffer": csv(customers())}
    teacher.get_by_label("Spreadsheet").set_input_files(table)
    teacher.get_by_role("button", name="Upload").click()
    expect(teacher.get_by_role("radio", name="status")).to_be_checked()
    inspect(teacher, "wizard-columns")
    teacher.get_by_role("button", name="Continue").click()
    teacher.get_by_role("button", name="Leave out refund").click()
    expect(teacher.get_by_role("button", name="Publish")).to_be_visible(timeout=120_000)
    inspect(teacher, "wizard-trial")
    teacher.get_by_label("Show a leaderboard").check()
    teacher.get_by_role("button", name="Publish").click()
    expect(teacher.get_by_role("link", name="Set up the competition")).to_be_visible()


def test_a_spreadsheet_becomes_a_competition(small_site, visit, inspect):
    teacher = visit(small_site, "instructor")
    teacher.goto("/teach/1/new-task/")
    publish_a_spreadsheet(teacher, inspect)
    teacher.get_by_role("link", name="Set up the competition").click()
    teacher.get_by_label("Use the Ladder rule").check()
    inspect(teacher, "competition-settings")
    teacher.get_by_role("button", name="Save").click()
    expect(teacher.get_by_text("The Ladder is on.")).to_be_visible()
    eventually(
        lambda: small_site.rows("SELECT id FROM bank_task WHERE current_id IS NOT NULL AND id > 1")
    )
    small_site.python(ENTER)

    student = visit(small_site, "student")
    student.goto("/c/1/a/churn/tasks/churn/")
    code = b"def predict(X): return ['left' if x > 0.7 else 'stayed' for x in X['calls']]"
    for told in ("Provisional mark", "No clear gain"):
        model = {"name": "model.py", "mimeType": "text/x-python", "buffer": code}
        student.get_by_label("Or upload a file").set_input_files(model)
        student.get_by_role("button", name="Submit").click()
        expect(student.locator("#result")).to_contain_text(told)
    inspect(student, "task-ladder")
    small_site.wait_until_idle()
    student.get_by_role("link", name="Leaderboard").click()
    expect(student.locator(".board tbody tr")).to_have_count(8)
    inspect(student, "leaderboard-public")

    small_site.python(CLOSE)
    student.reload()
    expect(student.get_by_role("heading", name="Who moved")).to_be_visible()
    inspect(student, "leaderboard-private")
    teacher.get_by_role("link", name="Leaderboard").click()
    expect(teacher.locator(".board")).to_contain_text("Test Student")
    inspect(teacher, "leaderboard-staff")
