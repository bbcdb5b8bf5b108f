"""The staff's pages and forms, and the rows that their addresses name."""

from term_timing import Browser, Visit

from courseware.accounts.models import User
from courseware.gradebook.models import hand_key
from courseware.grading.models import Result
from courseware.invigilation.models import Device
from courseware.marking import piles

_OF_THE_COURSE = (
    *("audit", "bank", "behind", "course", "exports", "gradebook", "gradebook_add"),
    *("gradebook_finals", "gradebook_scheme", "insights", "marking", "mastery", "matches"),
    *("new_assessment", "new_question", "new_task", "new_unit", "people", "regrades", "reviews"),
    *("roster", "schedule", "settings", "transfers", "units"),
)


def _pages(teacher, student, made):
    """By URL name, the arguments after the course. Some pages are timed for several subjects."""
    course, who = teacher.course, student.id
    attempt = student.attempts.get(assessment__slug="exam")
    essay = attempt.slots.get(variant__version__question__slug="why-a-baseline")
    running = (
        course.assessments.get(slug="live-exam").attempts.filter(handed_in=None).earliest("id")
    )
    submission, other = student.submissions.filter(task__slug="task-0")[:2]
    oral, transfer = course.hand_columns.get().id, course.transfers.get(sort="zip-out").id
    each_sort = [["quiz-0"], ["lab-0"], ["exam"], ["project"]]
    shared = {
        _OF_THE_COURSE: [],
        ("assemble", "rules", "regrade_questions", "gradebook_import"): ["quiz-0"],
        ("announce", "conditions", "invigilate", "time_for_all"): ["live-exam"],
        ("papers", "print_papers", "print_keys", "paper_marks"): ["paper-exam"],
        ("new_sitting", "rehearse"): ["exam"],
        ("project", "teams"): ["project"],
        ("mark_project", "move_to_team"): ["project", who],
        ("task", "task_insights", "regrade_task"): ["task-0"],
        ("person", "change_person", "merge"): [who],
        ("attempt", "reopen"): [attempt.id],
        ("add_time", "end_attempt"): [running.id],
        ("mark_slot", "override_slot"): [essay.id],
        ("submission", "submission_file"): [submission.id],
        ("task_columns", "task_draft"): [course.task_drafts.get().id],
        ("transfer", "transfer_file"): [transfer],
    }
    one = {
        **{name: arguments for names, arguments in shared.items() for name in names},
        **{name: [row] for name, row in made.items()},
        "accept": [essay.answers.first().id],
        "candidate": ["live-exam", who],
        "compare": ["task-0", submission.id, other.id],
        "competition": ["lab-0"],
        "export": ["canvas"],
        "extension": ["quiz-0", who],
        "gradebook_settings": [oral],
        "leaderboard": ["lab-0", "task-0"],
        "mark": [piles.ticket_for(essay).code],
        "pile": ["exam", "why-a-baseline"],
        "project_file": [student.uploads.get().id],
        "question": ["two-thirds"],
        "regrade_question": ["quiz-0", "quiz-0-2"],
        "review": [student.reviews.get().id],
        "rubric": [attempt.assessment.rubrics.get().id],
        "sitting": ["exam", attempt.assessment.sittings.get().id],
        "trial": [teacher.trials.get().id],
        "unit": ["sums"],
    }
    return {name: [arguments] for name, arguments in one.items()} | {
        "assessment": each_sort,
        "analysis": each_sort[:3],
        "gradebook_column": [*each_sort[:2], [hand_key(oral)]],
        "student_work": [[slug, who] for [slug] in each_sort],
    }


def _forms(teacher, student):
    """Those that have no page of their own, and those that work through the whole class."""
    course, who, staff = teacher.course, student.id, Browser(teacher.user)
    submission = student.submissions.filter(task__slug="task-0").first()
    running = course.assessments.get(slug="live-exam").attempts.filter(handed_in=None).latest("id")
    seen = {"number": 1, "state": Device.State.WAITING, "first_seen": running.started}
    device, _ = running.devices.get_or_create(token="another", defaults=seen)
    newcomers = "\n".join(f"added{n},Test,Added {n}" for n in range(50))
    why = {"why": "A fire alarm."}

    def post(name, *arguments, form=None, **more):
        return Visit(staff, f"teach:{name}", [course.id, *arguments], form or {}, **more)

    def fail():
        Result.objects.filter(id=submission.result_id).update(status="platform_error")

    def unclaim():
        User.objects.filter(enrolments__course=course, can_teach=False).update(password="!")

    return [
        post("add_people", form={"people": newcomers, "role": "student"}, status=200),
        post("announce", "live-exam", form={"text": "Ten minutes are left."}),
        post("device", device.id, form={"approve": "1"}),
        post("discard_draft", course.task_drafts.get().id),
        post("exam_pass", "live-exam", running.student_id, status=200),
        post("invite", before=unclaim),
        post("join_code"),
        post("open_or_close", "quiz-0", form={"open": "1"}, note="open"),
        post("open_or_close", "live-exam", note="close"),
        post("pile", "exam", "why-a-baseline"),
        post("prepare_papers", "paper-exam"),
        post("print_codes", status=200, before=unclaim),
        post("regrade_submission", submission.id, form=why, before=fail),
        post("release", "quiz-0", form={"release": "marks"}),
        post("sign_in_code", who, status=200),
        post("take_down", "live-exam"),
        post("time_for_all", "live-exam", form={"minutes": "5", **why}),
        post("try_question", status=200),
    ]


def visits(teacher, student, made):
    staff = Browser(teacher.user)
    yield Visit(staff, "teach:new")
    for name, subjects in _pages(teacher, student, made).items():
        for arguments in subjects:
            note = arguments[0] if len(subjects) > 1 else ""
            yield Visit(staff, f"teach:{name}", [teacher.course_id, *arguments], note=note)
    yield from _forms(teacher, student)
