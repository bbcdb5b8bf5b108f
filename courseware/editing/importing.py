"""Bringing a question bank or a zipped course in, in a worker.

Each job runs twice: once for the preview, and once the instructor has agreed. Importing a corrected
bank again replaces its questions, except those that were edited on the site in between.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from pydantic import TypeAdapter

from courseware import files
from courseware.assessments import loading
from courseware.assessments.planning import live_units
from courseware.bank import versions
from courseware.courses import audit
from courseware.courses.models import Course
from courseware.editing import updating, zips
from courseware.editing.models import Transfer
from courseware.editing.questions import require_room
from courseware.editing.reports import Line, counted, report
from courseware.editing.supplying import changing_content
from courseware.editing.turns import free_slug
from courseware.jobs.queue import Lease
from courseware.refusal import Refused
from grader.authoring import course as authored
from grader.authoring.banks import Bank, file_bank, read_bank

BANKS = TypeAdapter(Bank)
LAST_NUMBER = 999
NEW, CHANGED, SAME, KEPT = (
    "New questions",
    "Replacing an earlier import",
    "Already here",
    "Kept as they were edited here",
)


def _unit_for(transfer: Transfer, units: dict[str, authored.Unit]) -> authored.Unit:
    if slug := transfer.options["unit"]:
        if slug not in units:
            raise Refused("That unit has been retired. Import into another.")
        return units[slug]
    title = PurePosixPath(transfer.name).stem.replace("_", " ").strip() or "Imported"
    if named := next((unit for unit in units.values() if unit.title == title), None):
        return named
    taken = set(transfer.course.units.values_list("slug", flat=True))
    number = max((unit.number for unit in units.values()), default=0) + 1
    if number > LAST_NUMBER:
        raise Refused(f"Units are numbered up to {LAST_NUMBER}. Import into one that exists.")
    return authored.Unit(free_slug(title, taken, "imported"), number, title, "", {})


def _held(course: Course) -> dict[str, tuple[str, bool]]:
    live = course.questions.exclude(latest=None)
    rows = live.values_list("slug", "latest__digest", "latest__imported")
    return {slug: (digest, imported) for slug, digest, imported in rows}


def _fate(question: authored.Question, held: dict[str, tuple[str, bool]]) -> str:
    if question.slug not in held:
        return NEW
    digest, untouched = held[question.slug]
    return SAME if digest == versions.question_digest(question) else CHANGED if untouched else KEPT


def import_bank(transfer: Transfer, lease: Lease) -> None:
    course, options = transfer.course, transfer.options
    if "read" in options:
        bank = BANKS.validate_json(files.get(options["read"]))
    else:
        bank = read_bank(transfer.name, files.get(transfer.file))
    units, held = live_units(course), _held(course)
    unit, filed = file_bank(
        bank,
        _unit_for(transfer, units),
        use=authored.Use(options["use"]),
        taken_topics={*course.skipped_topics, *(t for u in units.values() for t in u.topics)},
    )
    fates = [_fate(question, held) for question in filed]
    lists: dict[str, list[Line]] = {
        "Skipped": [(each.where, each.reason) for each in bank.skipped],
        "Warnings": [(warning, "") for warning in bank.warnings],
    } | {fate: [] for fate in (KEPT, CHANGED, NEW, SAME)}
    for read, question, fate in zip(bank.questions, filed, fates, strict=True):
        lists[fate].append((read.title, f"{read.content['kind']} · {unit.topics[question.topic]}"))
    written = [q for q, fate in zip(filed, fates, strict=True) if fate in (NEW, CHANGED)]
    require_room(course, len(lists[NEW]))
    many, rest = counted(len(written), "question"), f"Skipped: {len(bank.skipped):,}."
    if not written:
        with lease.finishing():
            state = Transfer.State.DONE if filed else Transfer.State.FAILED
            report(transfer, state, f"There is nothing new to import. {rest}", lists)
    elif not options["agreed"]:
        options["read"] = files.put(BANKS.dump_json(bank))
        summary = f"{bank.format}: {many} can be imported into the unit {unit.title}. {rest}"
        with lease.finishing():
            report(transfer, Transfer.State.PREVIEW, summary, lists, options=options)
    else:
        staged = loading.stage(course, written, lease.batch, imported=True)
        with lease.finishing(), changing_content(course):
            now = _held(course)
            if live_units(course) != units or any(
                now.get(q.slug) != held.get(q.slug) for q in written
            ):
                raise Refused("Somebody changed the course meanwhile. Import the file again.")
            loading.store_unit(course, unit)
            versions.switch_questions(staged)
            audit.record(transfer.by, f"Imported {many} from {transfer.name}")
            report(
                transfer, Transfer.State.DONE, f"Imported {many} into {unit.title}. {rest}", lists
            )


def _grouped(changes: list[str]) -> dict[str, list[Line]]:
    kept = [(change.removeprefix("Keep "), "") for change in changes if change.startswith("Keep ")]
    return {
        "Changes": [(change, "") for change in changes if not change.startswith("Keep ")],
        "Kept as they are here": [(f"{what[0].upper()}{what[1:]}", "") for what, _ in kept],
    }


def load_zip(transfer: Transfer, lease: Lease) -> None:
    course, options = transfer.course, transfer.options
    folder = zips.unpacked(transfer.name, files.get(transfer.file))
    found = updating.plan(course, folder, options["overwrite"])
    lists = _grouped(found.changes)
    many = counted(len(lists["Changes"]), "change")

    @contextmanager
    def switch() -> Iterator[None]:
        with lease.finishing():
            yield
            audit.record(transfer.by, f"Uploaded {transfer.name}")
            report(transfer, Transfer.State.DONE, f"Loaded {many}.", lists)

    if not lists["Changes"]:
        with lease.finishing():
            report(transfer, Transfer.State.DONE, "Loading it would change nothing.", lists)
    elif options["agreed"] and options.get("previewed") == found.found:
        updating.apply(course, found, batch=lease.batch, switch=switch)
    else:
        again = "The course changed after your preview, so look again. " * options["agreed"]
        options |= {"agreed": False, "previewed": found.found}
        summary = f"{again}It would make {many}. Nothing has changed yet."
        with lease.finishing():
            report(transfer, Transfer.State.PREVIEW, summary, lists, options=options)
