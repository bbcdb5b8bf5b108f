"""The job that copies the bundled course into a new one."""

from courseware.assessments import loading
from courseware.courses.models import Course
from courseware.jobs.queue import Lease
from courseware.jobs.registry import handler
from grader.authoring.folder import load_course


@handler("load_bundled")
def load_bundled(lease: Lease) -> None:
    course = Course.objects.get(id=lease.job.subject)
    found = loading.plan(course, load_course(loading.BUNDLED))
    loading.apply(course, found, trusted=True, batch=lease.batch, switch=lease.finishing)
