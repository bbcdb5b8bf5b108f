"""Writing a course as a folder that loads as the same course."""

import base64
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import tomli_w

from grader.authoring.assessment import Assessment
from grader.authoring.course import Course, Question, Unit, Use
from grader.authoring.files import MAX_TEXT_BYTES
from grader.authoring.folder import UNLIMITED
from grader.authoring.images import strings
from grader.authoring.scheme import Scheme, plain
from grader.authoring.variants import file_name

_QUESTIONS_A_FILE = 100


def course_files(course: Course) -> dict[str, bytes]:
    """Each file by its relative path. Raises ValueError if the course can't be written whole."""
    units = {unit.slug for unit in course.units}
    if stray := [question.slug for question in course.questions if question.unit not in units]:
        raise ValueError(f"The question {stray[0]} belongs to no unit of the course.")
    files: dict[str, bytes] = {}
    for name, content in _files(course):
        path = PurePosixPath(name)
        if ".." in path.parts:
            raise ValueError(f"{name} would lie outside its folder.")
        if files.setdefault(path.as_posix(), content) != content:
            raise ValueError(f"Two different files would both be {name}.")
    return files


def export_course(course: Course, path: str | Path) -> None:
    """Write the whole course to a new or empty folder, or nothing."""
    path = Path(path).resolve()
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise FileExistsError(f"{path} is in use. Export to a new or empty folder.")
    files = course_files(course)
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".export-") as scratch:
        staged = Path(scratch, "course")
        for name, content in files.items():
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).write_bytes(content)
        if path.exists():
            path.rmdir()
        staged.rename(path)


def _files(course: Course) -> Iterator[tuple[str, bytes]]:
    yield "course.toml", _manifest(course)
    for unit in course.units:
        questions = [question for question in course.questions if question.unit == unit.slug]
        for name, content in _unit_files(unit, questions):
            yield f"units/{unit.number:02}-{unit.slug}/{name}", content
    for task in course.tasks:
        yield from ((f"tasks/{task.slug}/{name}", data) for name, data in task.files.items())
    for assessment in course.assessments:
        yield f"assessments/{assessment.slug}.toml", _assessment(assessment)


def _manifest(course: Course) -> bytes:
    graded = {each.slug for each in course.assessments if each.purpose != "practice"}
    scheme = Scheme.model_validate(course.scheme).within(graded).as_json()
    about = {"title": course.title, "description": course.description}
    return _toml(about | {"scheme": scheme} if scheme else about)


def _unit_files(unit: Unit, questions: list[Question]) -> Iterator[tuple[str, bytes]]:
    yield "unit.toml", _toml({"title": unit.title, "topics": dict(unit.topics)})
    yield "note.md", unit.note.encode()
    for images in (unit.images, *(question.content.get("images", {}) for question in questions)):
        yield from ((name, base64.b64decode(encoded)) for name, encoded in images.items())
    tables = [_fixed(question) for question in questions if not question.generated]
    for number, batch in enumerate(_batches(tables), 1):
        yield f"questions/fixed-{number:03}.toml", b"\n".join(batch)
    for question in questions:
        if question.generated:
            yield f"questions/{file_name(question)}", question.content["source"].encode()


def _fixed(question: Question) -> bytes:
    table = {"slug": question.slug, "topic": question.topic}
    if question.use != Use.PRACTICE:
        table["use"] = str(question.use)
    table |= {key: value for key, value in question.content.items() if key != "images"}
    # Under a table's name tomli-w gives the nested headers that a question needs.
    return b"[[question]]" + _toml({"question": table}).removeprefix(b"[question]")


def _batches(tables: list[bytes]) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    for table in tables:
        size = sum(len(each) + 1 for each in (*batch, table))
        if batch and (len(batch) == _QUESTIONS_A_FILE or size > MAX_TEXT_BYTES):
            yield batch
            batch = []
        batch.append(table)
    if batch:
        yield batch


def _assessment(assessment: Assessment) -> bytes:
    data = assessment.model_dump(exclude_defaults=True, exclude={"slug"})
    if assessment.submissions_a_day is None:
        data["submissions_a_day"] = UNLIMITED
    return _toml(plain(data))


def _toml(data: Mapping[str, Any]) -> bytes:
    # A string on several lines would lose its carriage returns.
    multiline = not any("\r" in text for _, text in strings(data))
    return tomli_w.dumps(data, multiline_strings=multiline).encode()
