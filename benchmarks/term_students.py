"""A student's pages and forms."""

from django.utils import timezone
from term_timing import Browser, Visit

from courseware.attempts import practice, scheduling
from tests.courseware import cast, doing


def opening(course, slug):
    """A function that opens work which has closed."""
    teacher, work = course.enrolments.get(seat=0), course.assessments.get(slug=slug)
    return lambda: scheduling.change_rules(teacher, work, True, timezone.now(), closes=None)


def _in_term(student):
    course, browser, lab = student.course, Browser(student.user), ["lab-0", "task-0"]
    submission = student.submissions.filter(task__slug="task-0").first().id
    dealt = practice.next_question(student, "unit:sums", timezone.now())
    pages = {
        **dict.fromkeys(("course", "marks", "practice", "reviews"), ()),
        **dict.fromkeys(("submission", "submission_progress", "submission_file"), (submission,)),
        **dict.fromkeys(("task", "leaderboard"), lab),
        **dict.fromkeys(("project", "team"), ("project",)),
        **dict.fromkeys(("assessment", "ask_review"), ("quiz-0",)),
        "attempt": [student.attempts.get(assessment__slug="quiz-0").id],
        "practice_question": [dealt.id],
        "project_file": [student.uploads.get().id],
        "task_file": [*lab, "train.csv"],
        "unit": ["sums"],
    }
    for name, arguments in pages.items():
        yield Visit(browser, name, [course.id, *arguments])

    def post(name, *arguments, form=None, **more):
        return Visit(browser, name, [course.id, *arguments], form or {}, **more)

    quiz, task = opening(course, "quiz-0"), opening(course, "lab-0")
    yield post("practice_next", form={"scope": "unit:sums"})
    yield post("practice_read", dealt.id, status=200)
    yield post("start", "quiz-0", before=quiz)
    yield post("submit", *lab, form={"code": cast.REFERENCE.decode()}, before=task)
    yield post("pick", *lab, form={"submission": submission}, before=task)


def _in_an_exam(sitter):
    browser, attempt = Browser(sitter.user), sitter.attempts.get(handed_in=None)
    at = [sitter.course_id, attempt.id]
    yield Visit(browser, "question", [*at, 1])
    for name in ("paper", "pulse", "summary"):
        yield Visit(browser, name, at)
    answer = doing.key(attempt, 1) | {"replaces": attempt.slots.get(position=1).revision}
    yield Visit(browser, "save", [*at, 1], answer)
    yield Visit(browser, "flag", [*at, 1], {"flagged": "1"}, 200)
    yield Visit(browser, "hand_in", at, {})


def visits(student, sitter):
    """`sitter` has an exam under way, and so can reach nothing else."""
    return [*_in_term(student), *_in_an_exam(sitter)]
