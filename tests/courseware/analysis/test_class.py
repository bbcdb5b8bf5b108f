from datetime import timedelta

import pytest
from django.utils import timezone

from courseware.assessments import teams
from courseware.attempts import practice
from courseware.courses.models import Course
from grader import questions
from tests.courseware import cast, doing
from tests.courseware.analysis.looking import RIGHT, THIRD, more_students, settled, staircase
from tests.courseware.analysis.test_similarity import program


@pytest.fixture
def look(world, as_):
    client = as_(world.instructor)
    return lambda name, *more, **query: settled(client, name, world.course.id, *more, **query)


def practise_wrongly(student):
    dealt = practice.next_question(student, "topic:baselines", timezone.now())
    [mistake] = questions.mistaken(dealt.variant.parsed, dealt.seed)
    practice.answer(dealt, mistake.raw, timezone.now())


def test_mistakes_rank_by_the_students_who_made_them(world, look):
    staircase(world)
    for who in (world.student, world.student, world.student, world.assistant):
        practise_wrongly(who)
    doing.sit(world.quiz, world.instructor, {2: THIRD})
    mistakes = look("insights").context["found"].mistakes
    assert [(m.name, m.topic, m.question, m.students, m.times) for m in mistakes] == [
        ("one third", "Baselines", "two-thirds", 2, 2),
        ("median for mean", "Baselines", "best-constant", 1, 3),
    ]


def test_the_heat_map_shows_each_students_mastery_of_the_topics_taught(world, look):
    doing.sit(world.quiz, world.student, {1: RIGHT, 2: RIGHT, 3: RIGHT})
    practise_wrongly(world.student)

    def row(who, query):
        rows = dict(look("mastery", query=query).context["rows"])
        return [text for text, _ in rows[who]]

    # Baselines: 0.35, then 0.5775, then 0.65 of that after the slip.
    assert row(world.student, "?unit=sums") == ["35", "38"]
    assert row(world.classmate, "?unit=sums") == ["–", "–"]
    Course.objects.update(skipped_topics=["adding"])
    assert row(world.student, "?unit=sums") == row(world.student, "") == ["38"]


def test_students_who_miss_work_or_score_low_are_named(world, look):
    [able] = more_students(world, 1)
    doing.sit(world.quiz, able, {1: RIGHT, 3: RIGHT})
    doing.sit(world.quiz, world.student, {1: RIGHT})
    doing.set_rules(world, world.quiz, closes=timezone.now() - timedelta(hours=1))
    behind = [(who, lag.reasons, lag.average) for who, lag in look("behind").context["behind"]]
    assert behind == [(world.classmate, ("missing",), None), (world.student, ("low",), 0.25)]


def test_errors_that_differ_only_in_particulars_are_counted_together(world, look):
    for who, column in ((world.student, "p"), (world.student, "p"), (world.classmate, "q")):
        doing.submit(world.lab, who, f"def predict(X):\n    return X['{column}']\n".encode())
    doing.submit(world.lab, world.classmate, b"def predict(X):\n    return [1.0] * len(X)\n")
    doing.submit(world.lab, world.classmate, cast.REFERENCE)
    doing.submit(world.lab, world.assistant, b"1 / 0")
    found = look("task_insights", "line").context["found"].troubles
    assert (found.students, found.unscored) == (2, 1)
    assert [(t.what, t.students, t.times) for t in found.errors] == [
        ("KeyError: 'p'", 2, 3),
        ("Your model is no better than the baseline on its own training rows.", 1, 1),
    ]
    assert "Your model predicts the same for every row" in [t.what for t in found.diagnoses]


def test_copies_are_shown_side_by_side_as_text_and_teammates_are_not_paired(world, look, as_):
    [other] = more_students(world, 1)
    doing.set_rules(world, world.lab, team_size=2)
    team = teams.create(doing.fresh(world.lab), world.student, "Pair", timezone.now())
    teams.join(doing.fresh(world.lab), world.classmate, team.code, timezone.now())
    code = f"# <script>alert(1)</script>\n{program(1)}".encode()
    for who in (world.student, world.classmate):
        doing.submit(world.lab, who, code)
    assert look("task_insights", "line").context["pairs"] == []

    copy = doing.submit(world.lab, other, program(1, "renamed").encode())
    [(pair, first, second)] = look("task_insights", "line").context["pairs"]
    assert (pair.share, first.team, second) == (1, team, copy)
    url = f"/teach/{world.course.id}/insights/tasks/line/{first.id}/{second.id}/"
    page = as_(world.assistant).get(url).text
    assert "<mark>renamed0 = " in page
    assert "# &lt;script&gt;" in page
