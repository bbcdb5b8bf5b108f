"""Jobs that make summaries, and those that play the demonstration's simulated class."""

from datetime import datetime

from django.utils import timezone

from courseware.analysis import findings, items, lagging, learning, summaries
from courseware.analysis.models import Summary
from courseware.analysis.simulated import term
from courseware.analysis.troubles import troubles
from courseware.assessments.listing import assessments_of
from courseware.courses.models import Course
from courseware.courses.names import Alphabetic
from courseware.jobs.queue import Lease
from courseware.jobs.registry import handler
from courseware.uncollected import uncollected

handler(term.ENROL)(term.enrol)
handler(term.STUDY)(term.study)


@uncollected()
def _class(course: Course, now: datetime) -> findings.ClassFindings:
    behind, seen = lagging.behind(course, now), learning.histories(course)
    topics, mastery = learning.topic_mastery(course, seen)
    tasks = map(troubles, course.tasks.filter(used=True).order_by(Alphabetic("title"), "id"))
    tried = tuple(task for task in tasks if task.students)
    mistakes = learning.common_mistakes(course, seen)
    return findings.ClassFindings(mistakes, topics, mastery, behind, tried)


def _data(summary: Summary, now: datetime) -> object:
    course = summary.course
    if summary.sort == Summary.Sort.CLASS:
        return findings.CLASS.dump_python(_class(course, now), mode="json")
    if summary.sort == Summary.Sort.ASSESSMENT:
        work = assessments_of(course).get(id=summary.subject)
        return findings.ASSESSMENT.dump_python(items.analyse(course, work, now), mode="json")
    from courseware.analysis import tasks  # copydetect loads matplotlib, which is slow to start

    found = tasks.analyse(course.tasks.get(id=summary.subject))
    return findings.TASK.dump_python(found, mode="json")


@handler("summarise")
def summarise(lease: Lease) -> None:
    summary = Summary.objects.select_related("course").defer("data").get(id=lease.job.subject)
    # Noted first, so that whatever happens during the job leaves the summary stale.
    summary.changes, summary.work = summaries.changes_in(summary.course), summaries.work_in(summary)
    summary.data = _data(summary, timezone.now())
    summary.made = timezone.now()
    with lease.finishing():
        summary.save(update_fields=["data", "made", "changes", "work"])
