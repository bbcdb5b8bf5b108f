"""Marking an exam by keyboard and a team's project, through to a review and its reply."""

from playwright.sync_api import expect

SCENE = """
from types import SimpleNamespace
from courseware.courses.models import Enrolment
from tests.courseware.marking import scenes
people = {each.user.username: each for each in Enrolment.objects.all()}
course = people["student"].course
world = SimpleNamespace(course=course, exam=course.assessments.get(slug="exam"), **people)
for student in (world.student, world.classmate):
    scenes.essay(world, student, "An RMSE of 3 says little until you know what a guess gets.")
items = [
    {"criterion": "Report", "points": 7},
    {"criterion": "Discussion", "points": 3, "individual": True},
]
project = scenes.declare(world, "project", items, purpose="project", team_size=2)
scenes.release(world, world.exam, "marks", "keys")
scenes.release(world, project, "marks")
"""


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()


def mark_the_exam(page, inspect):
    page.goto("/teach/1/marking/")
    inspect(page, "overview")
    click(page, "why-a-baseline", "link")
    click(page, "Mark the next answer")
    expect(page.locator("output.big")).to_have_text("0")
    page.keyboard.press("1")
    page.keyboard.press("c")
    page.keyboard.type("Say which constant: 2 will do.")
    expect(page.locator("output.big")).to_have_text("4")
    page.get_by_label("Keep this comment").check()
    inspect(page, "mark")
    page.keyboard.press("Control+Enter")

    expect(page.get_by_text("1 of 2 marked")).to_be_visible()
    expect(page.locator("output.big")).to_have_text("0")
    for key in ("1", "3", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("2 of 2 marked")).to_be_visible()
    inspect(page, "pile")
    click(page, "Change the rubric", "link")
    page.get_by_label("Points").first.fill("3.5")
    click(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("0 up, 2 down")
    inspect(page, "rubric")
    click(page, "Apply to 2 answers")
    expect(page.get_by_text("3.5 / 6")).to_have_count(2)


def test_an_exam_is_marked_by_keyboard_and_reviewed(small_site, visit, inspect):
    small_site.python(SCENE)
    assistant, student = visit(small_site, "assistant"), visit(small_site, "student")
    mark_the_exam(assistant, inspect)

    student.goto("/c/1/attempts/1/")
    expect(student.get_by_text("Say which constant")).to_be_visible()
    inspect(student, "notes")
    click(student, "Ask for a review of question 4", "link")
    student.get_by_label("What should be looked at").fill("By a guess I meant the mean.")
    inspect(student, "ask")
    click(student, "Send the request")
    expect(student.get_by_text("Waiting for a reply")).to_be_visible()
    assistant.goto("/teach/1/marking/reviews/")
    inspect(assistant, "queue")
    click(assistant, "Question 4", "link")
    assistant.get_by_label("Your reply").fill("The answer has to say so.")
    inspect(assistant, "review")
    click(assistant, "Send the reply")
    expect(assistant.get_by_text("Answered")).to_be_visible()
    student.reload()
    expect(student.get_by_text("The answer has to say so.")).to_be_visible()
    inspect(student, "replies")

    hand_in_and_mark_the_project(student, assistant, inspect)


def hand_in_and_mark_the_project(student, assistant, inspect):
    student.goto("/c/1/a/project/")
    click(student, "Start or join a team", "link")
    student.get_by_label("Team name").fill("Residuals")
    inspect(student, "team")
    click(student, "Start the team")
    click(student, "Project", "link")
    files = [{"name": n, "mimeType": "text/plain", "buffer": b"x"} for n in ("a.pdf", "b.ipynb")]
    student.get_by_label("Add or replace files").set_input_files(files)
    click(student, "Hand in")
    expect(student.get_by_role("alert")).to_contain_text("Your receipt is")

    assistant.goto("/teach/1/a/project/teams/")
    inspect(assistant, "teams")
    click(assistant, "Move Test Classmate", "link")
    assistant.get_by_role("combobox").select_option(label="Residuals")
    click(assistant, "Move")
    expect(assistant.get_by_role("alert")).to_contain_text("is in Residuals")
    assistant.goto("/teach/1/a/project/project/")
    inspect(assistant, "projects")
    click(assistant, "Mark the next project", "link")
    assistant.get_by_label("Report, out of 7").fill("6")
    assistant.get_by_label("Comment to the team").fill("A fair baseline.")
    assistant.get_by_label("Discussion, out of 3").first.fill("2.5")
    inspect(assistant, "mark-project")
    click(assistant, "Save and next")
    expect(assistant.get_by_text("8.5 / 10")).to_be_visible()
    student.reload()
    expect(student.get_by_text("8.5 / 10")).to_be_visible()
    inspect(student, "project")
