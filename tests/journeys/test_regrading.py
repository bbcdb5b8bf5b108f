"""An instructor corrects a key, undoes that, and changes how a task is marked."""

from playwright.sync_api import expect

SCENE = """
from courseware.courses.models import Enrolment
from tests.courseware import cast, doing
student, classmate = (Enrolment.objects.get(user__username=n) for n in ("student", "classmate"))
quiz, lab = (student.course.assessments.get(slug=slug) for slug in ("quiz", "lab"))
doing.sit(quiz, student, {2: "0.667"})
doing.sit(quiz, classmate, {2: "0.333"})
doing.submit(lab, student, cast.STARTER, grade=False)
print(student.course_id)
"""
SHARES = "SELECT share FROM attempts_attempt ORDER BY id"


def apply(page, why):
    page.get_by_label("Reason").fill(why)
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("link", name="Back to the")).to_be_visible()


def test_a_key_is_corrected_and_restored_and_a_task_is_rescored(small_site, visit, inspect):
    course = small_site.python(SCENE).strip()
    small_site.wait_until_idle()
    page = visit(small_site, "instructor")
    page.goto(f"/teach/{course}/a/quiz/")
    page.get_by_role("link", name="Regrade a question").click()
    inspect(page, "regrade-questions")
    page.get_by_role("link", name="two-thirds").click()
    inspect(page, "regrade-question")
    page.get_by_role("button", name="Make it the key").click()
    expect(page.get_by_role("row", name="Test Classmate")).to_contain_text("+1")
    inspect(page, "regrade-preview")
    apply(page, "The question meant the other third")
    assert small_site.rows(SHARES) == [("0",), ("1/4",)]
    page.get_by_role("button", name="Preview undoing it").click()
    apply(page, "It was right the first time")
    assert small_site.rows(SHARES) == [("1/4",), ("0",)]

    page.goto(f"/teach/{course}/tasks/line/")
    page.get_by_role("link", name="Change how it is graded").click()
    inspect(page, "regrade-task")
    page.get_by_label("Score that earns nothing").fill("30")
    page.get_by_label("Score that earns full marks").fill("20")
    page.get_by_role("button", name="Preview the effect").click()
    apply(page, "The reference was too hard to match")
    expect(page.get_by_role("row", name="Test Student").get_by_role("cell").nth(1)).to_have_text(
        "10"
    )
    inspect(page, "regrade-task-applied")
    page.goto(f"/teach/{course}/regrades/")
    inspect(page, "regrades")
