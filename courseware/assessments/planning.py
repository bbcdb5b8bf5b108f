"""What loading a folder into a course would change. Nothing is written here.

Each unit, question and task is compared three ways: as the course has it, as the folder has it, and
as a folder last declared it. What differs from that last declaration was made, edited or retired on
the site, by whatever page or job, and is kept. The outcome is then made whole: a kept question
keeps its topic, and an assessment keeps what it names.
"""

from dataclasses import dataclass, field, replace
from itertools import count

from django.db.models import Prefetch, Q
from pydantic import ValidationError

from courseware.assessments import declaring, sharing
from courseware.assessments.models import Assessment, Item
from courseware.assessments.worth import started
from courseware.bank import versions
from courseware.bank.models import LastLoad, QuestionVersion
from courseware.courses.models import Course, Unit
from courseware.refusal import Refused
from grader.authoring import assessment as declared
from grader.authoring import course as authored
from grader.authoring.references import Stock, unmet

Digests = dict[str, dict[str, str]]  # by sort, then by slug
SORTS = ("unit", "question", "task")


@dataclass
class Plan:
    folder: authored.Course
    found: str = ""  # the stamp of the course that it was made for
    digests: Digests = field(default_factory=dict)
    last: Digests = field(default_factory=dict)
    changes: list[str] = field(default_factory=list)
    units: list[authored.Unit] = field(default_factory=list)
    questions: list[authored.Question] = field(default_factory=list)
    tasks: list[authored.TaskFolder] = field(default_factory=list)
    assessments: list[declared.Assessment] = field(default_factory=list)
    retired: dict[str, set[str]] = field(default_factory=dict)

    def spare(self, sort: str, slug: str | None, why: str) -> None:
        if slug and slug in self.retired[sort]:
            self.retired[sort].remove(slug)
            self.digests[sort][slug] = self.last[sort][slug]  # so that a later load can retire it
            self.changes.append(f"Keep {sort} {slug}: {why}")


def authored_unit(row: Unit) -> authored.Unit:
    return authored.Unit(row.slug, row.number, row.title, row.note, dict(row.topics), row.images)


def live_units(course: Course) -> dict[str, authored.Unit]:
    return {row.slug: authored_unit(row) for row in course.units.filter(retired=False)}


def unit_digest(unit: authored.Unit) -> str:
    return versions.digest_of(vars(unit) | {"topics": list(unit.topics.items())})


def outlines(course: Course, *where: Q) -> dict[str, authored.Question]:
    """The live questions without their content, less generators that have only ever failed."""
    live = course.questions.filter(*where).exclude(latest=None)
    live = live.exclude(current=None, latest__error__gt="")
    columns = (f"latest__{column}" for column in ("unit", "topic", "use", "generated"))
    return {
        slug: authored.Question(slug, unit, topic, authored.Use(use), generated, {})
        for slug, unit, topic, use, generated in live.order_by("id").values_list("slug", *columns)
    }


def stock_of(course: Course, *where: Q) -> Stock:
    units = dict(course.units.filter(retired=False).values_list("slug", "topics"))
    topics = {slug for pairs in units.values() for slug, _ in pairs}
    tasks = set(course.tasks.exclude(latest=None).values_list("slug", flat=True))
    return Stock(units, topics, tasks, outlines(course, *where))


def declarations(course: Course) -> list[declared.Assessment]:
    rows = course.assessments.select_related("unit").defer("unit__note", "unit__images")
    items = Prefetch("items", Item.objects.select_related("question", "task"))
    return [declaring.declaration(row, row.items.all()) for row in rows.prefetch_related(items)]


def held(course: Course) -> Digests:
    tasks = course.tasks.exclude(latest=None).values_list("slug", "latest__sources")
    return {
        "unit": {slug: unit_digest(unit) for slug, unit in live_units(course).items()},
        "question": dict(
            course.questions.exclude(latest=None).values_list("slug", "latest__digest")
        ),
        "task": {slug: versions.digest_of(sources) for slug, sources in tasks},
        "assessment": {a.slug: versions.digest_of(a.model_dump()) for a in declarations(course)},
    }


def _declared(folder: authored.Course) -> Digests:
    return {
        "unit": {unit.slug: unit_digest(unit) for unit in folder.units},
        "question": {each.slug: versions.question_digest(each) for each in folder.questions},
        "task": {t.slug: versions.digest_of(versions.task_sources(t)) for t in folder.tasks},
        "assessment": {spec.slug: "" for spec in folder.assessments},
    }


def _compare(
    found: Plan, sort: str, ours: dict[str, str], last: dict[str, str], overwrite: bool
) -> set[str]:
    """Note what differs, and return the slugs to write."""
    theirs, written = found.digests[sort], set()
    found.retired[sort] = set()
    for slug in theirs | ours:
        here, there, before = ours.get(slug), theirs.get(slug), last.get(slug)
        if here == there:
            found.changes += [f"Follow the folder for {sort} {slug}"] * (here != before)
        elif here != before and not (overwrite and there):
            done = "retired" if not here else "edited" if before else "made"
            found.changes.append(f"Keep {sort} {slug}: it was {done} in the browser")
            if before and not there:
                theirs[slug] = before
        elif there:
            found.changes.append(f"{'Change' if here else 'Add'} {sort} {slug}")
            written.add(slug)
        else:
            found.retired[sort].add(slug)
    return written


def _gone(found: Plan, rows: dict[str, Assessment]) -> set[str]:
    """Those that have left the folder, and can go. Hiding started work would change totals."""
    gone = set()
    for slug, row in rows.items():
        if not row.loaded or slug in found.digests["assessment"]:
            continue
        if started(row):
            found.changes.append(f"Keep assessment {slug}: students have started it")
        elif row.published and not row.loaded["published"]:
            found.changes.append(f"Keep assessment {slug}: it was published in the browser")
        else:
            gone.add(slug)
    return gone


def _merge_assessments(
    course: Course, found: Plan, last: dict[str, str], overwrite: bool
) -> list[declared.Assessment]:
    """Returns all that will be in use afterwards, changed or not."""
    rows = {row.slug: row for row in course.assessments.select_related("unit")}
    gone = _gone(found, rows)
    found.retired["assessment"] = {slug for slug in gone if rows[slug].published}
    after = {slug: declaring.declaration(row) for slug, row in rows.items() if slug not in gone}
    for spec in found.folder.assessments:
        name = f"assessment {spec.slug}"
        if spec.slug in rows:
            try:
                outcome, changed, kept = declaring.merged(rows[spec.slug], spec, overwrite)
            except ValidationError as error:
                clash = error.errors()[0]["msg"]
                raise Refused(f"The {name} clashes with its settings here: {clash}") from error
            notes = [f"Change {name}: {key}" for key in changed]
            notes += [f"Keep {name}: {key} was set in the browser" for key in kept]
            if not notes and not rows[spec.slug].loaded:
                notes = [f"Follow the folder for {name}"]
        elif spec.slug in last and not overwrite:
            found.changes.append(f"Keep {name}: it was deleted in the browser")
            continue
        else:
            outcome, notes = spec, [f"Add {name}"]
        found.changes += notes
        found.assessments += [outcome] * bool(notes)
        after[spec.slug] = outcome
    return list(after.values())


def _whole_units(
    course: Course, found: Plan, questions: dict[str, authored.Question]
) -> dict[str, authored.Unit]:
    """The units afterwards, with a topic for every question and a number of their own."""
    ours, theirs = live_units(course), {unit.slug: unit for unit in found.folder.units}
    after = {slug: unit for slug, unit in ours.items() if slug not in found.retired["unit"]}
    after |= {unit.slug: unit for unit in found.units}
    homes: dict[str, str] = {}
    for slug, unit in after.items():
        for topic in unit.topics:
            if homes.setdefault(topic, slug) != slug:
                raise Refused(f"The topic {topic} would be in both {homes[topic]} and {slug}.")
    for question in questions.values():
        slug, topic = question.unit, question.topic
        if topic not in homes:
            known = [side[slug] for side in (after, ours, theirs) if slug in side]
            title = next((u.topics[topic] for u in known if topic in u.topics), topic)
            topics = after[slug].topics if slug in after else {}
            after[slug], homes[topic] = replace(known[0], topics={**topics, topic: title}), slug
            found.retired["unit"].discard(slug)
            found.changes.append(f"Keep topic {topic}: the question {question.slug} is in it")
    taken: set[int] = set()
    for unit in sorted(after.values(), key=lambda unit: unit != theirs.get(unit.slug)):
        if unit.number in taken:
            used = {each.number for each in after.values()}
            unit = replace(unit, number=next(n for n in count(unit.number) if n not in used))
            after[unit.slug] = unit
            found.changes.append(f"Change unit {unit.slug}: its number becomes {unit.number}")
        taken.add(unit.number)
    found.units = [unit for slug, unit in after.items() if not _same(unit, ours.get(slug))]
    _refile(course, found, questions, homes)
    return after


def _same(unit: authored.Unit, other: authored.Unit | None) -> bool:
    return unit == other and list(unit.topics) == list(other.topics)


def _refile(
    course: Course, found: Plan, questions: dict[str, authored.Question], homes: dict[str, str]
) -> None:
    """A question follows its topic to another unit."""
    moved = {slug for slug, question in questions.items() if homes[question.topic] != question.unit}
    stored = course.questions.filter(slug__in=moved - {each.slug for each in found.questions})
    kept = QuestionVersion.objects.filter(id__in=stored.values("latest")).select_related("question")
    found.questions = [
        replace(question, unit=homes[question.topic])
        for question in (*found.questions, *map(versions.authored_question, kept))
    ]


def _make_whole(course: Course, found: Plan, in_use: list[declared.Assessment]) -> None:
    before = stock_of(course)
    for spec in in_use:
        why = f"the assessment {spec.slug} uses it"
        found.spare("unit", spec.unit, why)
        for item in spec.items:
            found.spare("question", item.question, why)
            found.spare("task", item.task, why)
    questions = {s: q for s, q in outlines(course).items() if s not in found.retired["question"]}
    questions |= {question.slug: question for question in found.questions}
    units = _whole_units(course, found, questions)
    tasks = {*before.tasks, *(task.slug for task in found.tasks)} - found.retired["task"]
    stock = Stock(units, {t for unit in units.values() for t in unit.topics}, tasks, questions)
    found.assessments = [
        declaring.without_topics(spec, course.skipped_topics, stock) for spec in found.assessments
    ]
    written = {spec.slug: spec for spec in found.assessments}
    for spec in in_use:
        if spec.slug in written or not any(unmet(spec, before)):
            for key, why in unmet(written.get(spec.slug, spec), stock):
                raise Refused(
                    f"With what is kept on the site, the assessment {spec.slug} "
                    f"could not start ({key}: {why}). Nothing was loaded."
                )


def plan(course: Course, folder: authored.Course, overwrite: bool = False) -> Plan:
    """With `overwrite`, what the folder holds replaces what was edited in the browser."""
    ours, load = held(course), LastLoad.objects.filter(course=course).first()
    last: Digests = load.digests if load else {}
    found = Plan(folder, versions.digest_of(ours), _declared(folder), last)
    units, questions, tasks = (
        _compare(found, sort, ours[sort], last.get(sort, {}), overwrite) for sort in SORTS
    )
    found.units = [unit for unit in folder.units if unit.slug in units]
    found.questions = [question for question in folder.questions if question.slug in questions]
    found.tasks = [task for task in folder.tasks if task.slug in tasks]
    in_use = _merge_assessments(course, found, last.get("assessment", {}), overwrite)
    _make_whole(course, found, in_use)
    if not folder.stored:
        declaring.check_limits(course, found.assessments)
    for spec in found.assessments:
        sharing.require_one_ladder(spec, in_use)
    if folder.scheme not in (course.scheme_loaded, course.scheme):
        untouched = course.scheme == course.scheme_loaded
        found.changes.append(
            "Change the marking scheme"
            if untouched
            else "Keep the marking scheme set in the browser"
        )
    for sort, slugs in found.retired.items():
        verb = "Hide" if sort == "assessment" else "Retire"
        found.changes += [f"{verb} {sort} {slug}" for slug in sorted(slugs)]
    return found
