from pathlib import Path

import pytest

from grader.authoring.folder import load_course
from grader.authoring.scheme import Scheme


@pytest.fixture(scope="module")
def course():
    return load_course(Path(__file__).parents[2] / "courseware/lectures")


def assessment(course, slug):
    return next(each for each in course.assessments if each.slug == slug)


def test_the_scheme_is_20_and_10_and_a_bonus_of_at_most_3(course):
    categories = Scheme.model_validate(course.scheme).categories
    assert [(each.purposes, each.points, each.bonus) for each in categories] == [
        (("exam",), 20, False),
        (("project",), 10, False),
        (("homework",), 3, True),
    ]


def test_the_exam_is_90_minutes_and_20_points_and_not_published(course):
    exam = assessment(course, "final-exam")
    assert (exam.purpose, exam.minutes, exam.published) == ("exam", 90, False)
    assert sum(item.points for item in exam.items) == 20


def test_all_that_the_exam_marks_automatically_comes_from_a_named_generator(course):
    questions = {question.slug: question for question in course.questions}
    asked = [questions[item.question] for item in assessment(course, "final-exam").items]
    assert [q.content["kind"] for q in asked if not q.generated] == ["open"] * 3
    claims = [q for q in asked if q.generated and '"true-false"' in q.content["source"]]
    assert [q.unit for q in claims] == [unit.slug for unit in course.units if unit.number]
    assert {q.use for q in claims} == {"exam"}


def test_the_project_is_10_points_for_teams_of_3_with_an_individual_discussion(course):
    project = assessment(course, "project")
    assert (project.purpose, project.team_size) == ("project", 3)
    assert sum(item.points for item in project.items) == 10
    assert [item.criterion for item in project.items if item.individual] == ["Discussion"]
