"""The bundled course's exam, project and bonus, sat and marked through the site."""

import csv
import tomllib
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import Q
from django.utils import timezone

from courseware.assessments import loading
from courseware.bank.models import QuestionVersion
from courseware.courses import people
from courseware.jobs.models import Job
from courseware.jobs.runner import drain
from grader.authoring.folder import load_course
from tests.courseware import cast, doing
from tests.courseware.marking import scenes
from tests.courseware.marking.scenes import url, words
from tests.courseware.projects.test_projects import mark as mark_project

QUIZ = "regression-metrics-quiz"


def declared_points(slug):
    """Of each piece of homework that matches, read from its file."""
    paths = (loading.BUNDLED / "assessments").glob(f"{slug}.toml")
    works = [tomllib.loads(path.read_text()) for path in paths]
    return sum(
        Fraction(str(item.get("points", 1))) * item.get("count", 1)
        for work in works
        if work.get("purpose", "homework") == "homework" and work.get("published")
        for item in work["items"]
    )


def stock(course, *slugs):
    """Runs only the generators that these assessments draw on."""
    items = [
        item for work in course.assessments.filter(slug__in=slugs) for item in work.items.all()
    ]
    versions = QuestionVersion.objects.filter(
        Q(question__in=[item.question_id for item in items if item.question_id])
        | Q(topic__in=[topic for item in items for topic in item.topics])
    )
    jobs = Job.objects.filter(kind="stock", subject__in=versions.values("id"), finished=None)
    while job := jobs.filter(free_at__lte=timezone.now()).first():
        drain(job.id)


def sit(site, client, slug, answers):
    """`answers` gives the fields to send for a position, or None to leave it blank."""
    client.post(url(site, "start", slug))
    attempt = site.student.attempts.get(assessment__slug=slug)
    for slot in attempt.slots.all():
        if raw := answers(attempt, slot.position):
            sent = {f"a-{name}": text for name, text in raw.items()}
            client.post(url(site, "save", attempt.id, slot.position), sent)
    assert "Receipt" in client.post(url(site, "hand_in", attempt.id), follow=True).text
    return attempt


def exam_answers(attempt, position):
    if position > 23:
        return doing.typed(attempt, position, "It is judged on rows that it has already seen.")
    return None if position in (1, 2, 23) else doing.key(attempt, position)


def test_the_exam_the_project_and_the_bonus_add_up_everywhere(db, as_):
    instructor = people.create_course(cast.account("teacher", can_teach=True), "Data science")
    course = instructor.course
    site = SimpleNamespace(course=course, student=cast.enrol(course, "sitter"))
    loading.apply(course, loading.plan(course, load_course(loading.BUNDLED)), trusted=True)
    teacher, student = as_(instructor), as_(site.student)
    teacher.post(url(site, "teach:open_or_close", "final-exam"), {"open": ""})
    stock(course, "final-exam", QUIZ)

    sit(site, student, QUIZ, doing.key)
    student.post(url(site, "project", "project"), {"files": SimpleUploadedFile("r.pdf", b"Report")})
    attempt = sit(site, student, "final-exam", exam_answers)
    for slot, taken in zip(attempt.slots.filter(waiting=True), ["", "-0.5", "-2"], strict=True):
        address = scenes.answer_url(site, slot)
        criteria = range(len(teacher.get(address).context["forms"][0].lines))
        scenes.mark(teacher, address, criteria, adjustment=taken)
    mark_project(site, teacher, site.student, "1", "1", "2.5", "1.5", "2")

    def seen():
        return student.get(url(site, "marks"))

    bonus = 3 * declared_points(QUIZ) / declared_points("*")
    assert 0 < seen().context["account"].total.cell.earned == bonus < 3
    for slug in ("final-exam", "project"):
        teacher.post(url(site, "teach:release", slug), {"release": "marks"})

    exam = Fraction("15.7")  # 13 statements at 0.4, 7 calculations at 1, and 2 + 1.5 + 0
    total = exam + 8 + bonus
    text = f"{round(Decimal(total.numerator) / total.denominator, 2).normalize():f}"
    assert seen().context["account"].total.cell.mark == total
    assert f"{text} of 30" in words(seen())
    assert text in words(teacher.get(url(site, "teach:gradebook")))
    download = teacher.get(url(site, "teach:gradebook_file", "csv")).getvalue()
    [row] = csv.DictReader(download.decode("utf-8-sig").splitlines())
    headings = ["Exam total (out of 20)", "Project total (out of 10)", "Total (out of 30)"]
    assert [Decimal(row[heading]) for heading in headings] == [Decimal("15.7"), 8, Decimal(text)]
