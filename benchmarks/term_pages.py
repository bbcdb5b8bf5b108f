"""Timing every URL of the site."""

import term_api
import term_site
import term_staff
import term_students
from django.urls import get_resolver
from django.utils import timezone
from term_imports import roster_file
from term_timing import cost, jobs_wait, run_jobs, typical

from courseware.analysis import summaries
from courseware.courses import people
from courseware.datatasks import drafts
from courseware.editing import transfers, trials
from courseware.regrading import proposing
from courseware.rosters import uploads

ELSEWHERE = {"teach:gradebook_file"}  # timed by term_exports
LISTED_APART = {"admin"}  # term_site walks its models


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


def _names(patterns, prefix=""):
    for each in patterns:
        if not hasattr(each, "url_patterns"):
            yield prefix + (each.name or str(each.pattern))
        elif each.namespace not in LISTED_APART:
            inner = f"{prefix}{each.namespace}:" if each.namespace else prefix
            yield from _names(each.url_patterns, inner)


def refuse_gaps(visits):
    timed = {visit.name for visit in visits} | ELSEWHERE
    if missing := set(_names(get_resolver().url_patterns)) - timed:
        raise SystemExit(f"The benchmark does not time these URLs: {sorted(missing)}")


def _time(teacher, visit, repeats, found):
    visit.measure()
    if jobs_wait():
        found["jobs"][f"for {visit.label}"] = cost(run_jobs)
    # Past its rest, a summary costs its page a check for new work.
    teacher.course.summaries.update(made=timezone.now() - summaries.REST)
    sort = "api" if visit.name.startswith("api:") else "pages"
    found[sort][visit.label] = typical(visit.measure, repeats)


def time_pages(teacher, repeats):
    """The costs of the pages, the API's calls, and the jobs that they wait for."""
    found, failures = {"pages": {}, "api": {}, "jobs": {}}, []
    teacher.course.summaries.all().delete()
    student, sitter = (teacher.course.enrolments.get(user__username=f"student{n}") for n in (0, 1))
    made = previews(teacher, found["jobs"])
    with term_site.with_a_university():
        visits = [
            *term_students.visits(student, sitter),
            *term_staff.visits(teacher, student, made),
            *term_site.visits(teacher, student, found["jobs"]),
            *term_api.visits(teacher, student, sitter, made),
        ]
        refuse_gaps(visits)
        for visit in visits:
            try:
                _time(teacher, visit, repeats, found)
            except RuntimeError as error:
                failures.append(f"{visit.label}: {error}")
    if failures:
        raise SystemExit("\n".join(failures))
    return found
