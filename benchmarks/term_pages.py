"""Every page to time, and the rows that its address names."""

from functools import partial
from http import HTTPStatus

from django.urls import get_resolver, reverse
from django.utils import timezone
from term_imports import roster_file
from term_timing import Browser, cost, jobs_wait, run_jobs

from courseware.analysis import summaries
from courseware.courses import people
from courseware.datatasks import drafts
from courseware.editing import transfers, trials
from courseware.gradebook.models import hand_key
from courseware.marking import piles
from courseware.regrading import proposing
from courseware.rosters import uploads

POST_ONLY = {
    *("add_people", "device", "discard_draft", "exam_pass", "invite"),
    *("join_code", "open_or_close", "prepare_papers", "print_codes", "regrade_submission"),
    *("release", "sign_in_code", "take_down", "try_question"),
}
EXPORTS = {"gradebook_file"}  # timed by term_exports
_OF_THE_COURSE = (
    *("audit", "bank", "behind", "course", "exports", "gradebook", "gradebook_add"),
    *("gradebook_finals", "gradebook_scheme", "insights", "marking", "mastery", "matches"),
    *("new_assessment", "new_question", "new_task", "new_unit", "people", "regrades", "reviews"),
    *("roster", "schedule", "settings", "transfers", "units"),
)


def add_fixtures(teacher):
    """Rows that some pages need, whatever the size of the class."""
    course = teacher.course
    if course.hand_columns.exists():
        return
    course.hand_columns.create(title="Oral", points=10, category="Homework")
    table = "a,y\n" + "".join(f"{n % 97},{3 * (n % 97) + n % 7}\n" for n in range(600))
    draft = drafts.start(teacher, "table.csv", table.encode())
    run_jobs()
    draft.refresh_from_db()
    drafts.choose_target(teacher, draft, 1)
    transfers.download_course(teacher)
    trials.ask(teacher, course.questions.get(slug="add-two").latest.content)
    run_jobs()


def previews(teacher, jobs):
    """By URL name, the id of a preview as large as the class. Their costs go in `jobs`."""
    course = teacher.course
    upload = uploads.start(teacher, "class.csv", roster_file(people.students(course).count()))
    jobs["roster preview"] = cost(run_jobs)
    quiz, question = course.assessments.get(slug="quiz-0"), course.questions.get(slug="quiz-0-0")
    regrade = proposing.drop(teacher, quiz, question)
    jobs["regrade preview"] = cost(run_jobs)
    return {"roster_upload": upload.id, "regrade": regrade.id}


def _instructor_pages(teacher, student, made):
    """By URL name, the arguments after the course. Some pages are timed for several subjects."""
    course, who = teacher.course, student.id
    attempt = student.attempts.get(assessment__slug="exam")
    essay = attempt.slots.get(variant__version__question__slug="why-a-baseline")
    running = course.assessments.get(slug="live-exam").attempts.filter(handed_in=None).first()
    submission, other = student.submissions.filter(task__slug="task-0")[:2]
    oral, transfer = course.hand_columns.get().id, course.transfers.get().id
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


def _refuse_gaps(timed, staff, course):
    namespace = get_resolver().namespace_dict["teach"][1]
    names = {name for name in namespace.reverse_dict if isinstance(name, str)}
    if differing := names ^ (timed | POST_ONLY | EXPORTS):
        raise SystemExit(f"Time these pages, or list them as POST-only: {sorted(differing)}")
    for name in sorted(POST_ONLY):
        [(_, parameters)] = namespace.reverse_dict[name][0]
        address = reverse(f"teach:{name}", kwargs=dict.fromkeys(parameters, course.id))
        if staff.client.get(address).status_code != HTTPStatus.METHOD_NOT_ALLOWED:
            raise SystemExit(f"{name} is not POST-only. Time it.")


def pages(teacher, made):
    """By label, a function that requests the page."""
    student = teacher.course.enrolments.get(user__username="student0")
    staff, learner = Browser(teacher), Browser(student)
    listed = _instructor_pages(teacher, student, made)
    _refuse_gaps({*listed, "new"}, staff, teacher.course)
    found = {"teach:new": partial(staff.get, reverse("teach:new"))}
    for name, subjects in listed.items():
        for arguments in subjects:
            label = f"teach:{name} {arguments[0]}" if len(subjects) > 1 else f"teach:{name}"
            address = reverse(f"teach:{name}", args=[teacher.course_id, *arguments])
            found[label] = partial(staff.get, address)
    lab = ["lab-0", "task-0"]
    for name, arguments in {"course": [], "marks": [], "task": lab, "leaderboard": lab}.items():
        address = reverse(name, args=[teacher.course_id, *arguments])
        found[f"student:{name}"] = partial(learner.get, address)
    return found


def time_pages(teacher, repeats):
    """Returns the costs of the pages, and those of the jobs that they wait for."""
    costs, jobs = {}, {}
    add_fixtures(teacher)
    teacher.course.summaries.all().delete()
    for label, request in pages(teacher, previews(teacher, jobs)).items():
        request()
        if jobs_wait():
            jobs[f"for {label}"] = cost(run_jobs)
        # Past its rest, a summary costs its page a check for new work.
        teacher.course.summaries.update(made=timezone.now() - summaries.REST)
        costs[label] = cost(request, repeats)
    return costs, jobs
