"""Turning authored questions and tasks into stored versions, and back.

A new version is first staged, which students can't see, and then switched to. Staging may take
many small transactions; the switch is one.
"""

import json
import re
from collections.abc import Sequence
from hashlib import sha256

from django.db import connection

from courseware import files
from courseware.bank.models import Pool, Question, QuestionVersion, Task, TaskVersion, Variant
from courseware.bank.pools import FIRST_STOCK, pools_of
from courseware.courses.models import Course
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue_once
from courseware.locks import lock
from grader import questions
from grader.authoring import course as authored
from grader.authoring import variants
from grader.authoring.images import strings
from grader.authoring.references import POOLS
from grader.authoring.tasks import parse_task
from grader.questions.markup import render

IMAGE = re.compile(r"!\[([^\[\]]*)\]\([^()]*\)")
KIND = re.compile(r"""["']kind["']: *["']([a-z-]{1,20})["']""")


def digest_of(data: object) -> str:
    """The same in any order of keys, which PostgreSQL does not keep."""
    return sha256(json.dumps(data, sort_keys=True, default=str).encode()).hexdigest()


def question_digest(question: authored.Question) -> str:
    return digest_of(vars(question))


def task_sources(folder: authored.TaskFolder) -> dict[str, str]:
    return {path: sha256(content).hexdigest() for path, content in folder.files.items()}


def authored_question(version: QuestionVersion) -> authored.Question:
    return authored.Question(
        slug=version.question.slug,
        unit=version.unit,
        topic=version.topic,
        use=authored.Use(version.use),
        generated=version.generated,
        content=version.content,
    )


def authored_task(version: TaskVersion) -> authored.TaskFolder:
    sources = {path: files.get(digest) for path, digest in version.sources.items()}
    return parse_task(version.task.slug, sources)


def _described(question: authored.Question) -> dict[str, str]:
    content = question.content
    texts = strings({key: value for key, value in content.items() if key not in ("images", "kind")})
    words = IMAGE.sub(r"\1", " ".join([question.slug, *(text for _, text in texts)]))
    if question.generated:
        kinds = set(KIND.findall(content["source"]))
        kind = "parts" if "parts" in kinds else min(kinds, default="")
        opening = question.slug.replace("-", " ").capitalize()
    else:
        kind, opening = content["kind"], " ".join(IMAGE.sub(r"\1", content["prompt"]).split())
    return {"kind": kind, "opening": opening[:200], "words": words.casefold()}


def _new_version(row: Question, question: authored.Question, **origin: bool) -> QuestionVersion:
    version = QuestionVersion(
        question=row,
        unit=question.unit,
        topic=question.topic,
        use=question.use,
        generated=question.generated,
        content=question.content,
        digest=question_digest(question),
        **origin,
        **_described(question),
    )
    for pool in pools_of(question.use):
        if question.generated:
            setattr(version, f"{pool}_wanted", FIRST_STOCK)
        else:
            setattr(version, f"{pool}_count", 1)
    return version


def stage_questions(
    course: Course,
    batch: Sequence[authored.Question],
    trusted: bool = False,
    imported: bool = False,
) -> list[int]:
    """Store a version of each question, and return their ids."""
    slugs = [question.slug for question in batch]
    new = (Question(course=course, slug=slug) for slug in slugs)
    Question.objects.bulk_create(new, ignore_conflicts=True)
    rows = {row.slug: row for row in course.questions.filter(slug__in=slugs)}
    staged = QuestionVersion.objects.bulk_create(
        _new_version(rows[question.slug], question, trusted=trusted, imported=imported)
        for question in batch
    )
    Variant.objects.bulk_create(
        new_variant(version, variants.fixed(question), pools_of(question.use)[0], number=0)
        for version, question in zip(staged, batch, strict=True)
        if not question.generated
    )
    return [version.id for version in staged]


def new_variant(
    version: QuestionVersion,
    variant: questions.Variant,
    pool: Pool,
    number: int | None,
    seed: int = 0,
) -> Variant:
    drawn_ahead = questions.form(variant, 0) if version.generated else ()  # a fixed one is cached
    return Variant(
        version=version,
        pool=pool,
        number=number,
        seed=seed,
        identity=questions.identity(variant),
        data=questions.dump(variant),
        prompts=[render(part.prompt) for part in drawn_ahead],
    )


def switch_questions(version_ids: list[int]) -> None:
    """Make these the latest versions. A generator's becomes current once it has variants."""
    staged = QuestionVersion.objects.filter(id__in=version_ids).order_by("id")
    found = list(staged.values_list("id", "question", "generated"))
    for_homework = staged.filter(use__in=POOLS["homework"]).values("question")
    Question.objects.filter(id__in=for_homework, exam_from=None).update(exam_from=0)
    # The ORM's bulk updates take far longer over a whole bank, and this holds the database's lock.
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE bank_question SET latest_id = %s, current_id = COALESCE(%s, current_id) "
            "WHERE id = %s",
            [(new, None if generated else new, question) for new, question, generated in found],
        )
    generators = [new for new, _, generated in found if generated]
    enqueue_once("stock", generators, Priority.FIRST_VARIANTS)


def store_task_files(folder: authored.TaskFolder) -> None:
    for content in folder.files.values():
        files.put(content)


def switch_task(course: Course, folder: authored.TaskFolder) -> TaskVersion:
    """Make a version from files that are already stored, and have it prepared."""
    task, _ = Task.objects.get_or_create(course=course, slug=folder.slug)
    lock(task)
    task.title = folder.task.title[:200]
    task.latest = version = TaskVersion.objects.create(task=task, sources=task_sources(folder))
    task.save(update_fields=["title", "latest"])
    enqueue_once("prepare", [version.id], Priority.CONTENT)
    return version


def retry_without_sandbox() -> None:
    """Prepare again the tasks that last found no sandbox, in case the host has been mended."""
    stuck = Task.objects.filter(latest__unavailable=True).values_list("latest", flat=True)
    enqueue_once("prepare", list(stuck), Priority.CONTENT)
