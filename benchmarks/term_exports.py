"""The work on a whole class's marks that is done within a request."""

import re
from functools import partial
from html import unescape

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from term_timing import Browser, cost, expect, jobs_wait, run_jobs, undone

from courseware.attempts.models import Attempt
from courseware.courses import people
from courseware.gradebook import export
from courseware.gradebook.models import LockedMark, hand_key
from courseware.rosters import exporting
from courseware.rosters.systems import SYSTEMS


def time_exports(teacher, repeats):
    course, browser, costs = teacher.course, Browser(teacher.user), {}
    size = people.students(course).count()

    def send(address, form):
        lines = browser.post(address, form, 200).splitlines()
        expect("rows of marks", sum(b"student" in line or b"@" in line for line in lines[1:]), size)

    for suffix in ("csv", "xlsx"):
        address = reverse("teach:gradebook_file", args=[course.id, suffix])
        costs[suffix] = cost(partial(browser.get, address), repeats)
    columns = export.table(course, timezone.now(), people=[]).columns
    for slug, system in SYSTEMS.items():
        form = exporting.proposed(course, system, columns) | {"zero_for_missing": "on"}
        address = reverse("teach:export", args=[course.id, slug])
        costs[slug] = cost(partial(send, address, form), repeats)
    return costs


@undone()
def time_changes(teacher):
    """Importing a column of marks, then locking and releasing everybody's final mark."""
    course, browser, costs = teacher.course, Browser(teacher.user), {}
    students, oral = list(people.students(course)), course.hand_columns.get()
    lines = "".join(f"{each.user.username},{each.seat % 11}\n" for each in students)
    file = SimpleUploadedFile("oral.csv", f"Username,Oral\n{lines}".encode())
    address = reverse("teach:gradebook_import", args=[course.id, hand_key(oral.id)])
    preview = browser.client.post(address, {"file": file})["Location"]
    costs["preview imported marks"] = cost(partial(browser.get, preview))
    [fingerprint] = re.findall(r'name="fingerprint" value="(.+?)"', browser.get(preview).decode())
    form = {"apply": "1", "fingerprint": unescape(fingerprint), "reason": "The oral exam."}
    costs["save imported marks"] = cost(partial(browser.post, preview, form, 302))
    expect("imported marks", oral.typed_marks.count(), len(students))

    Attempt.objects.filter(waiting=True).update(waiting=False, share=1)  # or nobody can be locked
    address = reverse("teach:gradebook_finals", args=[course.id])
    for action in ("lock", "release"):
        form = {"action": action, "scope": "everyone", "unfinished_too": "on"}
        costs[f"{action} final marks"] = cost(partial(browser.post, address, form, 302))
        if jobs_wait():
            costs[f"the job that {action}s them"] = cost(run_jobs)
    expect("released final marks", LockedMark.objects.filter(released=True).count(), len(students))
    return costs
