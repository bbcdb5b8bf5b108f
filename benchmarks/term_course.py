"""A term as ten model students live it, through the real services, jobs and grader."""

import shutil
from datetime import timedelta
from fractions import Fraction

from django.db import transaction
from django.utils import timezone

from courseware.accounts.models import User
from courseware.assessments import loading, teams
from courseware.assessments.listing import assessments_of
from courseware.attempts import practice, saving, scheduling, starting
from courseware.courses import people
from courseware.invigilation import papers
from courseware.jobs.runner import drain
from courseware.marking import piles, reviews, verdicts
from courseware.projects import parties, scoring, totals, uploading
from courseware.rosters.models import Listing
from grader import questions
from grader.authoring.folder import load_course
from tests.courseware import cast, doing

MODELS = 10
QUESTIONS = 10  # of a quiz or an exam
SUBMISSIONS = 3  # by each student to each task
PRACTISED = 20
EXAMS = ("exam", "live-exam", "paper-exam")

_NUMBER = """[[question]]
slug = "{slug}"
kind = "number"
prompt = 'A model makes {n} errors of 4 each. What is \\(\\sum_i e_i^2\\)?'
answer = {squares}
mistakes = [["not squared", {plain}, "Square each error first."]]
explanation = "Each error adds 16."
"""
_CHOICE = """[[question]]
slug = "{slug}"
kind = "choice"
prompt = "Which constant has the least squared error on {n} rows?"
options = [
    {{ text = "The mean", right = true }},
    {{ text = "The median", mistake = "median for mean" }},
    {{ text = "The mode" }},
    {{ text = "Zero" }},
]
explanation = "The derivative of the squared error vanishes at the mean."
"""
_SCHEME = """
[scheme]
categories = [
    { title = "Exams", purposes = ["exam"], points = 50 },
    { title = "Project", purposes = ["project"], points = 20 },
    { title = "Homework", purposes = ["homework"], points = 30 },
]
"""


def _write_folder(folder, assessments):
    shutil.copytree(cast.FOLDER, folder, ignore=shutil.ignore_patterns("assessments"))
    (folder / "assessments").mkdir()
    (folder / "course.toml").write_text('title = "A term"\n' + _SCHEME)
    bank = ['topic = "baselines"\nuse = "graded"\n']

    def declare(slug, items, rules):
        listed = ", ".join(f"{{ {item} }}" for item in items)
        text = f'title = "{slug.title()}"\npublished = true\n{rules}\nitems = [{listed}]\n'
        (folder / "assessments" / f"{slug}.toml").write_text(text)

    def asked(slug, count):
        for place in range(count):
            n, form = len(bank) + 1, _CHOICE if place % 2 else _NUMBER
            bank.append(form.format(slug=f"{slug}-{place}", n=n, squares=16 * n, plain=4 * n))
            yield f'question = "{slug}-{place}"'
        yield 'question = "add-two"'

    labs = max(1, assessments * 15 // 100)
    for n in range(labs):
        shutil.copytree(folder / "tasks/line", folder / f"tasks/task-{n}")
        declare(f"lab-{n}", [f'task = "task-{n}", points = 10'], 'leaderboard = "aliases"')
    shutil.rmtree(folder / "tasks/line")
    for n in range(assessments - labs - len(EXAMS) - 1):
        declare(f"quiz-{n}", asked(f"quiz-{n}", QUESTIONS - 1), 'unit = "sums"\nattempts = 2')
    for slug in EXAMS:
        items = [*asked(slug, QUESTIONS - 2), 'question = "why-a-baseline", points = 6']
        declare(slug, items, 'purpose = "exam"\nminutes = 180')
    criteria = [f'criterion = "{name}", points = 5' for name in ("Report", "Code", "Talk")]
    declare("project", criteria, 'purpose = "project"\nteam_size = 2')
    (folder / "units/01-sums/questions/term.toml").write_text("\n".join(bank))


def open_course(folder, assessments, seed):
    """Returns the instructor's enrolment."""
    _write_folder(folder, assessments)
    teacher = people.create_course(cast.account("instructor", can_teach=True), "A term")
    teacher.course.secret = f"from the seed {seed}"
    teacher.course.save()
    loading.apply(teacher.course, loading.plan(teacher.course, load_course(folder)), trusted=True)
    drain()
    teacher.course.refresh_from_db()
    return teacher


def _enrol(course):
    for n in range(MODELS):
        keys = {"username": f"student{n}", "student_id": f"S{n}", "email": f"s{n}@example.org"}
        user = User.objects.create(first_name="Test", last_name=f"Student {n}", **keys)
        people.enrol(course, [user])
        Listing.objects.create(enrolment=user.enrolments.get(), keys={}, **keys)
    drain()
    return list(people.students(course))


def _response(rng, dealt, skill):
    """The key, as it is under this shuffle or, for a likely mistake, under another."""
    variant = dealt.variant.parsed
    if rng.random() < skill:
        return questions.solution(variant, dealt.seed).raw
    if variant.kind == "number":
        return dict.fromkeys(questions.solution(variant, dealt.seed).raw, str(rng.randrange(9)))
    return questions.solution(variant, rng.getrandbits(60)).raw


def _sit(rng, work, student, skill, finish=True):
    attempt = starting.start(work, student, timezone.now())
    for slot in attempt.slots.select_related("variant"):
        raw = _response(rng, slot, skill)
        if slot.variant.parsed.kind == "open":
            raw = doing.typed(attempt, slot.position, "A score needs a scale. " * 20)
        save = saving.Save(raw, slot.revision)
        saving.save_answer(attempt.id, slot.position, save, timezone.now())
    if finish:
        doing.hand_in(attempt)


def _mark_essays(teacher, exam, students):
    for attempt in exam.attempts.filter(student__in=students):
        slot = attempt.slots.get(waiting=True)
        ticket, [rubric] = piles.ticket_for(slot), verdicts.rubrics_of(slot)
        entry = verdicts.Entry(frozenset({rubric.items.first().id}), comment="Name the constant.")
        seen = verdicts.stamp(ticket, [rubric])
        verdicts.save(teacher, ticket, {rubric.section: entry}, seen, timezone.now())


def _project(rng, teacher, work, students):
    now = timezone.now()
    for n, (first, second) in enumerate(zip(students[::2], students[1::2], strict=True)):
        teams.join(work, second, teams.create(work, first, f"Team {n}", now).code, now)
        uploading.hand_in(work, first, [uploading.Sent("report.pdf", rng.randbytes(9999))], now)
        if n % 2:
            scores = totals.scores_of(parties.party_of(work, first))
            entry = scoring.Entry({c.key: Fraction(rng.randint(2, 5), 5) for c in scores.criteria})
            scoring.save(teacher, work, first, {None: entry}, scoring.stamp(scores), now)


def _work_through(rng, works, student, skill):
    for slug, work in works.items():
        if slug.startswith("quiz"):
            for _ in range(rng.choices((0, 1, 2), (1, 8, 1))[0] if slug != "quiz-0" else 1):
                _sit(rng, work, student, skill)
        elif slug.startswith("lab"):
            for _ in range(SUBMISSIONS):
                slope = rng.gauss(3, 2 - 2 * skill)
                code = f'def predict(X):\n    return 3 * X["a"] + {slope:.3f} * X["b"]\n'
                doing.submit(work, student, code.encode(), grade=False)
                drain()
    for _ in range(PRACTISED):
        dealt = practice.next_question(student, "unit:sums", timezone.now())
        practice.answer(dealt, _response(rng, dealt, skill), timezone.now())
    _sit(rng, works["exam"], student, skill)


@transaction.atomic
def live(rng, teacher):
    """At the end one exam is half marked, one is under way and one is printed."""
    students, now = _enrol(teacher.course), timezone.now()
    exam = teacher.course.assessments.get(slug="exam")
    exam.sittings.create(title="First", opens=now, closes=now + timedelta(hours=3))
    works = {work.slug: work for work in assessments_of(teacher.course)}
    skills = [rng.uniform(0.3, 0.95) for _ in students]
    for student, skill in zip(students, skills, strict=True):
        _work_through(rng, works, student, skill)
    _project(rng, teacher, works["project"], students)
    _mark_essays(teacher, works["exam"], students[::2])
    reviews.ask(works["quiz-0"], students[0], "whole", "Please look again.", timezone.now())
    papers.prepare(teacher, works["paper-exam"], None)
    drain()
    for n, (student, skill) in enumerate(zip(students, skills, strict=True)):
        _sit(rng, works["live-exam"], student, skill, finish=n == 0)
    now = timezone.now()
    exam.sittings.update(closes=now)
    for slug, work in works.items():
        if slug.startswith(("quiz", "lab")):
            scheduling.change_rules(
                teacher, work, True, now, opens=now - timedelta(days=7), closes=now
            )
    drain()
