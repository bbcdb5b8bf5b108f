"""Jobs that run authors' code: stocking a generator's variants, and preparing a task.

A generator that serves both practice and graded work has each variant put in a pool by a keyed
hash of what it asks, so the two pools can never share one.
"""

from contextlib import suppress
from dataclasses import asdict

from courseware import files
from courseware.bank import engine
from courseware.bank.models import (
    CARDS,
    Pool,
    Question,
    QuestionVersion,
    Task,
    TaskVersion,
    Variant,
)
from courseware.bank.pools import pool_of, pools_of
from courseware.bank.versions import authored_task, new_variant
from courseware.jobs.models import Job, Priority
from courseware.jobs.queue import Lease, enqueue_once
from courseware.jobs.registry import handler, warm_up
from courseware.locks import lock
from courseware.prepared import insert
from grader.contract import AuthorError, Problem
from grader.sandbox import Unavailable

NO_MARK_DEPENDS_ON = {"prompt.md", "starter.py", "starter.ipynb", "weak.py"}
FIRST_SEEDS = 10
MAX_SEEDS = 100  # in one job, so that a submission never waits long behind it
PATIENCE = 5  # seeds tried for each variant found, beyond which a generator has run dry


@warm_up
def start_sandbox() -> None:
    with suppress(Unavailable):
        engine.grader().start()


@warm_up
def list_todays_libraries() -> None:
    """A task's page names the versions that code runs on, and an upgrade changes those."""
    installed = engine.grader().libraries
    for version in TaskVersion.objects.exclude(prepared="").only("card_data"):
        listed = version.card_data["libraries"]
        if (today := {name: installed.get(name, was) for name, was in listed.items()}) != listed:
            version.card_data["libraries"] = today
            version.save(update_fields=["card_data"])


def _shortfall(version: QuestionVersion) -> int:
    return max(
        version.practice_wanted - version.practice_count,
        version.graded_wanted - version.graded_count,
    )


def _shelve(version: QuestionVersion, rows: list[Variant]) -> list[Variant]:
    """The rows that this version lacks and that no version put in the other pool."""
    pools = pools_of(version.use)
    earlier = Variant.objects.filter(identity__in=[row.identity for row in rows])
    seen = list(
        earlier.filter(version__question=version.question_id).values_list(
            "identity", "pool", "version_id", "number"
        )
    )
    taken = {
        identity for identity, _, of, number in seen if of == version.id and number is not None
    }
    homes = {identity: Pool(pool) for identity, pool, *_ in seen}
    kept = []
    for row in rows:
        drawn_pool = pool_of(version.question.course, version.use, row.identity)
        pool = homes.get(row.identity, drawn_pool)
        if row.identity not in taken and pool in pools:
            taken.add(row.identity)
            row.pool, row.number = pool, version.count(pool)
            setattr(version, f"{pool}_count", version.count(pool) + 1)
            kept.append(row)
    return kept


def _stocking_failed(job: Job) -> None:
    QuestionVersion.objects.filter(id=job.subject).update(error=job.error, exhausted=True)


@handler("stock", give_up=_stocking_failed)
def stock(lease: Lease) -> None:
    versions = QuestionVersion.objects.select_related("question__course")
    version = versions.get(id=lease.job.subject)
    first, question = version.seeds_used, version.question
    count = min(MAX_SEEDS, max(FIRST_SEEDS, 3 * _shortfall(version)))
    if _shortfall(version) <= 0 or version.exhausted:
        with lease.finishing():
            return
    seeds = [question.course.seed("variant", question.slug, n) for n in range(first, first + count)]
    try:
        drawn, error = engine.generate(version, seeds), ""
    except (AuthorError, Unavailable) as problem:
        drawn, error = [], str(problem)
    rows = [new_variant(version, variant, Pool.GRADED, None, seed) for seed, variant in drawn]
    with lease.finishing():
        lock(question, version)
        version = versions.get(id=version.id)
        insert(*_shelve(version, rows))
        version.seeds_used = max(version.seeds_used, first + count)
        found = version.practice_count + version.graded_count
        version.error = error
        version.exhausted = version.seeds_used > MAX_SEEDS + PATIENCE * found
        version.save()
        stocked = all(version.count(pool) for pool in pools_of(version.use))
        if stocked:
            Question.objects.filter(latest=version).update(current=version)
        if _shortfall(version) > 0 and not version.exhausted:
            priority = Priority.BULK if stocked else Priority.FIRST_VARIANTS
            enqueue_once("stock", [version.id], priority)


def _preparing_failed(job: Job) -> None:
    TaskVersion.objects.filter(id=job.subject).update(error=job.error)


def _prepare(version: TaskVersion) -> None:
    task, folder = version.task, authored_task(version)
    previous = engine.prepared(task.current.prepared) if task.current else None
    ready = engine.grader().prepare(folder, task.course.seed("task", task.slug, bits=128), previous)
    version.findings = [asdict(finding) for finding in ready.findings]
    if blocking := [finding for finding in ready.findings if finding.blocks]:
        raise AuthorError(*(Problem("task.toml", f.place, f.message) for f in blocking))
    downloads = {
        "train.csv": ready.train_csv,
        "features.csv": ready.features_csv,
        "starter.py": folder.files.get("starter.py"),
        "starter.ipynb": folder.files.get("starter.ipynb"),
    }
    version.downloads = {name: files.put(content) for name, content in downloads.items() if content}
    version.prepared = files.put(ready.to_bytes())
    version.card_data = CARDS.dump_python(ready.card, mode="json")


def _changes_no_mark(task: Task, version: TaskVersion) -> bool:
    """Otherwise the version waits until an instructor has previewed its effect on the marks."""
    if task.current is None or not task.used:
        return True
    changed = task.current.sources.items() ^ version.sources.items()
    return {path for path, _ in changed} <= NO_MARK_DEPENDS_ON


@handler("prepare", give_up=_preparing_failed)
def prepare(lease: Lease) -> None:
    version = TaskVersion.objects.select_related("task__course").get(id=lease.job.subject)
    version.error, version.unavailable = "", False
    try:
        _prepare(version)
    except (AuthorError, Unavailable) as problem:
        version.error, version.unavailable = str(problem), isinstance(problem, Unavailable)
    with lease.finishing():
        lock(version.task)
        version.save()
        task = Task.objects.get(id=version.task_id)
        if task.latest_id == version.id and not version.error and _changes_no_mark(task, version):
            task.current = version
            task.save(update_fields=["current"])
