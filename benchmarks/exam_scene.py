"""The courses behind the exam benchmark. It runs with Django set up on the site's data."""

from dataclasses import replace

from django.contrib.auth.hashers import make_password
from django.db import transaction

from courseware.accounts.models import User
from courseware.assessments import loading
from courseware.attempts.models import Slot
from courseware.courses import people
from courseware.courses.models import Course, Enrolment
from courseware.editing import transfers
from courseware.editing.models import Transfer
from courseware.regrading import proposing, unattended
from grader.authoring.folder import load_course
from tests.courseware import cast, doing
from tests.journeys.site import PASSWORD


def course_with_students(name, folder, students):
    course = people.create_course(cast.account(f"{name}-instructor"), name).course
    password = make_password(PASSWORD)
    users = [User(username=f"{name}{n}", password=password) for n in range(students)]
    people.enrol(course, User.objects.bulk_create(users))
    loading.apply(course, loading.plan(course, folder), trusted=True)
    return course.id


def sitting(students):
    """The bundled final exam, with a variant of each generator in stock for every student."""
    folder = load_course(loading.BUNDLED)
    exam = next(each for each in folder.assessments if each.slug == "final-exam")
    named = {item.question for item in exam.items}
    questions = tuple(question for question in folder.questions if question.slug in named)
    exams = (exam.model_copy(update={"published": True}),)
    only = replace(folder, questions=questions, tasks=(), assessments=exams, scheme={})
    return course_with_students("sitter", only, students)


def neighbour(students):
    return course_with_students("neighbour", load_course(cast.FOLDER), students)


def hand_in_quizzes(course_id):
    course = Course.objects.get(id=course_id)
    quiz = course.assessments.get(slug="quiz")
    for student in people.students(course):
        with transaction.atomic():
            doing.sit(quiz, student, {2: "0.5"})


def _instructor(course_id):
    return Enrolment.objects.get(course=course_id, role="instructor")


def import_and_regrade(course_id, questions):
    """Returns how many marks the regrade changed."""
    by = _instructor(course_id)
    bank = "".join(
        f"::Q{n}:: What is {n} + 1? {{={n + 1} ~{n} ~{n + 2}}}\n\n" for n in range(questions)
    )
    transfers.import_bank(by, "bank.gift", bank.encode(), agreed=True)
    slot = Slot.objects.filter(attempt__student__course=course_id, position=2).first()
    regrade = proposing.new_key(by, slot.attempt.assessment, slot.variant, slot.seed, slot.raw)
    unattended.carry_out(regrade, "The key was wrong.")
    return Slot.objects.filter(attempt__student__course=course_id, position=2, credit=1).count()


def imported(course_id):
    done = Transfer.objects.filter(course=course_id, state=Transfer.State.DONE).exists()
    questions = Course.objects.get(id=course_id).questions.filter(current__unit="bank")
    return questions.count() if done else 0
