"""What the cast does, in a line each."""

from django.utils import timezone

from courseware.assessments.listing import assessments_of
from courseware.attempts import ending, saving, scheduling, starting
from courseware.gradebook.book import Book
from courseware.grading import submitting
from courseware.jobs.runner import drain
from grader import questions


def fresh(assessment):
    return assessments_of(assessment.course).get(id=assessment.id)


def set_rules(world, assessment, **rules):
    scheduling.change_rules(world.instructor, assessment, True, timezone.now(), **rules)


def start(assessment, student, **options):
    return starting.start(fresh(assessment), student, timezone.now(), **options)


def key(attempt, position):
    slot = attempt.slots.get(position=position)
    return questions.solution(slot.variant.parsed, slot.seed).raw


def typed(attempt, position, text):
    """An answer that puts `text` in the question's first field."""
    slot = attempt.slots.get(position=position)
    return {questions.form(slot.variant.parsed, slot.seed)[0].fields[0].name: text}


def answer(attempt, position, text=None):
    """Save `text`, or else the right answer."""
    raw = key(attempt, position) if text is None else typed(attempt, position, text)
    save = saving.Save(raw, attempt.slots.get(position=position).revision)
    return saving.save_answer(attempt.id, position, save, timezone.now())


def hand_in(attempt):
    return ending.hand_in(attempt.id, timezone.now())


def sit(assessment, student, answers):
    """`answers` maps a position to its text, or to None for the right answer."""
    attempt = start(assessment, student)
    for position, text in answers.items():
        answer(attempt, position, text)
    return hand_in(attempt)


def desk(assessment, student):
    work = fresh(assessment)
    return submitting.desk(work, work.task_items[0].task, student, timezone.now())


def submit(assessment, student, code, check=False, name="solution.py", grade=True):
    submission = submitting.submit(desk(assessment, student), name, code, check, timezone.now())
    if grade:
        drain()
        submission.refresh_from_db()
    return submission


def cell(assessment, student, as_student=False):
    work = fresh(assessment)
    return Book(work.course, [work], [student], timezone.now(), as_student).cell(work, student)
