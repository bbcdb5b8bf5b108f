"""An exam in a room with a network, and in one without."""

import re

import pytest
from playwright.sync_api import expect


def pulse_now(page):
    page.evaluate("dispatchEvent(new Event('online'))")


@pytest.fixture
def course(small_site):
    return small_site.rows("SELECT course_id FROM assessments_assessment WHERE slug='exam'")[0][0]


def test_an_invigilator_announces_approves_and_gives_a_code(small_site, course, visit, inspect):
    staff = visit(small_site, "instructor")
    staff.goto(f"/teach/{course}/a/exam/")
    staff.get_by_role("link", name="Conditions").click()
    staff.get_by_label("A second device needs approval").check()
    inspect(staff, "conditions")
    staff.get_by_role("button", name="Save").click()

    student = visit(small_site, "student")
    student.goto(f"/c/{course}/a/exam/")
    student.get_by_role("button", name="Start").click()
    student.get_by_label("True").check()
    expect(staff.get_by_role("row", name="Test Student")).to_contain_text("1 of 4")
    staff.get_by_label("Message").fill("Give <three> decimals")
    staff.get_by_role("button", name="Announce").click()
    expect(staff.get_by_role("button", name="Take down")).to_be_visible()
    pulse_now(student)
    expect(student.get_by_role("log")).to_contain_text("Give <three> decimals")
    inspect(student, "announcement")

    student.goto(f"/c/{course}/units/sums/")
    inspect(student, "locked")
    student.get_by_role("link", name="Back to the exam").click()
    expect(student.get_by_role("log")).to_contain_text("Give <three> decimals")

    second = visit(small_site, "student")
    expect(second.get_by_role("heading")).to_have_text("This device needs approval")
    expect(staff.get_by_role("button", name="Approve")).to_be_visible()
    inspect(staff, "live")
    staff.get_by_role("button", name="Approve").click()
    expect(second.get_by_role("heading", name="Question 2")).to_be_visible()

    staff.get_by_role("row").get_by_role("link", name="Test Student").click()
    inspect(staff, "candidate")
    staff.get_by_role("button", name="Make a sign-in code").click()
    inspect(staff, "code")
    spare = visit(small_site)
    spare.goto("/exam-code/")
    spare.get_by_label("Code").fill(staff.locator(".code").inner_text())
    spare.get_by_role("button", name="Go to the exam").click()
    spare.get_by_role("link", name="Review and hand in").click()
    spare.get_by_role("button", name="Hand in").click()
    expect(spare.get_by_text("You are now signed out")).to_be_visible()
    inspect(spare, "receipt")
    visit.excuse("403")


def test_an_exam_is_printed_and_marked_by_keyboard(small_site, course, visit, inspect):
    small_site.python(
        "from tests.courseware import cast; from courseware.courses.models import Course\n"
        f"cast.enrol(Course.objects.get(id={course}), 'third')"
    )
    staff = visit(small_site, "instructor")
    staff.goto(f"/teach/{course}/a/exam/papers/")
    staff.get_by_role("button", name="Prepare").click()
    expect(staff.get_by_role("link", name="Enter marks")).to_be_visible()
    inspect(staff, "papers")
    [(count,)] = small_site.rows("SELECT COUNT(*) FROM invigilation_paper")
    staff.get_by_role("link", name="Keys").click()
    inspect(staff, "keys")
    assert len(re.findall(rb"/Type /Page\b", staff.pdf())) == count > 1
    staff.go_back()
    staff.get_by_role("link", name="Papers", exact=True).click()
    expect(staff.locator(".katex")).to_have_count(2 * count)
    inspect(staff, "printed")
    staff.go_back()

    staff.get_by_role("link", name="Enter marks").click()
    expect(staff.locator("[name^=mark-]").first).to_be_focused()
    staff.keyboard.type("1\n0,5\n2\n7\n")
    staff.keyboard.press("Control+Enter")
    expect(staff.get_by_text("Type a mark from 0 to 6.")).to_be_visible()
    inspect(staff, "grid")
    staff.locator("[aria-invalid]").fill("4")
    staff.get_by_role("button", name="All without marks were absent").click()
    expect(staff.get_by_role("row", name="Test Classmate")).to_contain_text("7.5 / 10")
    expect(staff.get_by_role("row", name="Test Third")).to_contain_text("Absent")
