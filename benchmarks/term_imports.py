"""Importing a roster and a question bank into an empty course: the preview, then the import."""

from functools import partial

from django.urls import reverse
from term_timing import Browser, cost, expect, run_jobs

from courseware.courses import people
from courseware.editing import transfers
from courseware.rosters import uploads
from tests.courseware import cast

_GIFT = (
    "::Q{0}:: Which is the mean of {0} and {2}? {{={1} ~{0}#That is the least. ~{2} ~0}}",
    "::Q{0}:: What is the median of {0}, {1} and {2}? {{#{1}:0.01}}",
    "::Q{0}:: A sample of {0} rows is smaller than one of {1}. {{T}}",
    "::Q{0}:: Name the middle of {0} sorted values. {{=median =the median}}",
)


def roster_file(size):
    rows = (f"Test,Newcomer {n},new{n},N{n},new{n}@example.org\n" for n in range(size))
    return ("First name,Last name,Username,Student ID,Email\n" + "".join(rows)).encode()


def bank_file(size):
    return "\n\n".join(_GIFT[n % 4].format(n + 1, n + 2, n + 3) for n in range(size)).encode()


def _teacher(name):
    return people.create_course(cast.account(f"{name}-instructor", can_teach=True), name)


def _page(teacher, repeats, name, *arguments):
    address = reverse(name, args=[teacher.course_id, *arguments])
    request = partial(Browser(teacher.user).get, address)
    request()
    return cost(request, repeats)


def time_roster(size, repeats):
    """Returns the import's cost, and that of the pages which then show all of it."""
    teacher, content = _teacher("roster"), roster_file(size)

    def whole():
        upload = uploads.start(teacher, "class.csv", content)
        run_jobs()
        upload.refresh_from_db()
        uploads.confirm(teacher, upload, upload.preview["fingerprint"], drop=False)
        run_jobs()

    spent = cost(whole)
    expect("students", people.students(teacher.course).count(), size)
    upload = teacher.course.roster_uploads.get().id
    return spent, {
        "teach:roster_upload after the import": _page(
            teacher, repeats, "teach:roster_upload", upload
        ),
        "teach:people after the import": _page(teacher, repeats, "teach:people"),
    }


def time_bank(size, repeats):
    teacher = _teacher("bank")
    content = bank_file(size)

    def whole():
        transfer = transfers.import_bank(teacher, "bank.gift", content)
        run_jobs()
        transfers.agree(teacher, transfer.id)
        run_jobs()

    spent = cost(whole)
    expect("questions", teacher.course.questions.exclude(current=None).count(), size)
    transfer = teacher.course.transfers.get().id
    return spent, {
        "teach:transfer after the import": _page(teacher, repeats, "teach:transfer", transfer),
        "teach:bank after the import": _page(teacher, repeats, "teach:bank"),
    }
