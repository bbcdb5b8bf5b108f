"""Which pages belong to an exam. Pure rules. A page that is not named here belongs to none."""

from django.urls import ResolverMatch, reverse

from courseware.invigilation.standing import Exam

ALWAYS = {"sign_in", "sign_out", "exam_code", "oidc_start", "oidc_return", "healthz"}
BUSIEST = {"save", "question", "paper", "flag"}
OF_ATTEMPT = BUSIEST | {"pulse", "attempt", "summary", "hand_in"}
ENTRANCE = {"assessment", "start"}
OF_TASK = {"task", "task_file", "submit", "pick"}
OF_SUBMISSION = {"submission", "submission_progress", "submission_file"}


def belongs_to(exam: Exam, page: ResolverMatch) -> bool:
    """Until an attempt is under way, only the way in belongs to the exam."""
    name, named = page.view_name, page.kwargs
    if named.get("course") != exam.course:
        return False
    if name in ENTRANCE or (name in OF_TASK and exam.attempt):
        return bool(named["slug"] == exam.slug)
    if name in OF_ATTEMPT:
        return bool(named["attempt_id"] == exam.attempt)
    return name in OF_SUBMISSION and bool(exam.owns_submission)


def way_back(exam: Exam) -> str:
    if exam.attempt:
        return reverse("attempt", args=[exam.course, exam.attempt])
    return reverse("assessment", args=[exam.course, exam.slug])
