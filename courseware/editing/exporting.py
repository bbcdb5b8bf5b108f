"""Writing a course's zip, or its questions as Moodle XML, in a worker."""

from courseware import files
from courseware.assessments import loading
from courseware.assessments.planning import live_units
from courseware.bank import engine
from courseware.bank.models import Pool, QuestionVersion, Variant
from courseware.bank.pools import pool_of
from courseware.bank.versions import authored_question
from courseware.courses import audit
from courseware.courses.models import Course
from courseware.editing import zips
from courseware.editing.models import Transfer
from courseware.editing.reports import Line, counted, report
from courseware.jobs.queue import Lease
from courseware.refusal import Refused
from grader import questions
from grader.authoring import variants
from grader.authoring.banks import Outgoing, moodle_xml
from grader.authoring.course import Use
from grader.contract import AuthorError
from grader.sandbox import Unavailable

SEEDS_A_VARIANT = 8


def write_zip(transfer: Transfer, lease: Lease) -> None:
    folder = loading.authored_course(transfer.course)
    try:
        file = files.put(zips.packed(folder))
    except ValueError as error:
        raise Refused(str(error)) from error
    written = [spec.slug for spec in folder.assessments]
    left = transfer.course.assessments.exclude(slug__in=written)
    lists = {"Left out": [(row.title, "It names something that is retired.") for row in left]}
    with lease.finishing():
        audit.record(transfer.by, "Downloaded the course as a zip")
        report(transfer, Transfer.State.DONE, "The zip is ready.", lists, file=file)


def _drawn(course: Course, version: QuestionVersion, count: int) -> list[questions.Variant]:
    """From the practice pool, then from fresh seeds. Never one that graded work has in stock."""
    stocked = version.variants.filter(pool=Pool.PRACTICE).order_by("number")[:count]
    found = {row.identity: row.parsed for row in stocked}
    if len(found) < count:
        seeds = [course.seed("export", version.id, n) for n in range(SEEDS_A_VARIANT * count)]
        fresh = {questions.identity(each): each for _, each in engine.generate(version, seeds)}
        graded = Variant.objects.filter(
            version__question=version.question_id, pool=Pool.GRADED, identity__in=list(fresh)
        )
        for identity in graded.values_list("identity", flat=True):
            fresh.pop(identity, None)
        if version.use == Use.BOTH:
            fresh = {
                key: each
                for key, each in fresh.items()
                if pool_of(course, version.use, key) == Pool.PRACTICE
            }
        found |= fresh
    return list(found.values())[:count]


def write_moodle(transfer: Transfer, lease: Lease) -> None:
    course, options, units = transfer.course, transfer.options, live_units(transfer.course)
    latest = QuestionVersion.objects.filter(
        id__in=course.questions.values("latest"),
        unit__in=[options["unit"]] if options["unit"] else units,
    )
    listed = list(
        latest.select_related("question").defer("words").order_by("unit", "topic", "question")
    )
    if not listed:
        raise Refused("There is no question to export.")
    outgoing, failed = [], list[Line]()
    for done, version in enumerate(listed):
        question, unit = authored_question(version), units[version.unit]
        try:
            if version.generated:
                lease.renew(progress=done / len(listed))
                made = _drawn(course, version, options["variants"])
            else:
                made = [variants.fixed(question)]
        except (AuthorError, Unavailable) as problem:
            failed.append((question.slug, str(problem)))
        else:
            outgoing.append(Outgoing(question.slug, (unit.title, unit.topics[version.topic]), made))
    export = moodle_xml(outgoing)
    skipped = [*failed, *((each.where, each.reason) for each in export.skipped)]
    lists = {"Skipped": skipped, "Warnings": [(warning, "") for warning in export.warnings]}
    many = counted(len(listed) - len(dict(skipped)), "question")
    file = files.put(export.content)
    with lease.finishing():
        audit.record(transfer.by, f"Exported {many} to Moodle XML")
        report(transfer, Transfer.State.DONE, f"The file is ready, with {many}.", lists, file=file)
