"""Reading a course folder. No author's code is run."""

from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from pydantic import Field

from grader.authoring.assessment import Assessment, Declared
from grader.authoring.course import MAX_DESCRIPTION, Course, Question, TaskFolder, Unit
from grader.authoring.files import SLUG, SLUG_RULE, UNREADABLE, Files, cause
from grader.authoring.references import Stock, unmet
from grader.authoring.scheme import Scheme
from grader.authoring.tasks import load_task
from grader.authoring.units import Origin, Title, read_questions, read_unit
from grader.contract import AuthorError, Problem

MAX_QUESTIONS = 20_000
MAX_TASK_BYTES = 4 * 1024**3  # of all tasks together
UNLIMITED = "unlimited"  # TOML has no null, and one quota is on by default


class _Manifest(Declared):
    title: Title
    description: str = Field(default="", max_length=MAX_DESCRIPTION)
    scheme: Scheme = Scheme()


@dataclass(frozen=True)
class Survey:
    """The sound part of a folder, and the problems of the rest."""

    course: Course
    problems: tuple[Problem, ...]
    origins: dict[str, Origin]  # of each question, by slug
    folders: dict[str, str]  # of each unit, by slug


def load_course(path: str | Path) -> Course:
    """Raises AuthorError with every problem in the folder."""
    found = survey(Path(path))
    if found.problems:
        raise AuthorError(*found.problems)
    return found.course


def survey(path: Path) -> Survey:
    """Raises AuthorError only for what is no course at all, or is over a limit of the whole."""
    files = Files(path)
    if not files.exists("course.toml"):
        raise AuthorError(Problem("course.toml", "", f"there is no such file in {path}"))
    manifest = files.declared("course.toml", _Manifest, files.toml("course.toml"))
    units = _units(files)
    questions, origins = _questions(files, units)
    tasks = _tasks(files)
    sound = {folder: unit for folder, unit in units.items() if unit}
    stock = Stock(
        units={PurePosixPath(folder).name.partition("-")[2] for folder in units},
        topics={topic for unit in sound.values() for topic in unit.topics},
        tasks=tasks,
        questions=questions,
    )
    assessments = {
        PurePosixPath(file).stem: _assessment(files, file, stock)
        for file in files.entries("assessments")
    }
    scheme = manifest.scheme if manifest else Scheme()
    graded = {slug for slug, each in assessments.items() if not each or each.purpose != "practice"}
    for key, message in scheme.unknown(graded):
        files.fault("course.toml", key, message)
    course = Course(
        manifest.title if manifest else "",
        manifest.description if manifest else "",
        tuple(sound.values()),
        tuple(filter(None, questions.values())),
        tuple(filter(None, tasks.values())),
        tuple(filter(None, assessments.values())),
        scheme.as_json(),
    )
    folders = {unit.slug: folder for folder, unit in sound.items()}
    return Survey(course, tuple(dict.fromkeys(files.problems)), origins, folders)


def _units(files: Files) -> dict[str, Unit | None]:
    read = [(folder, read_unit(files, folder)) for folder in files.entries("units")]
    read.sort(key=lambda pair: pair[1].number if pair[1] else 0)
    claimed: dict[str, Origin] = {}
    for folder, unit in read:
        if unit:
            _claim(files, claimed, f"the unit number {unit.number}", Origin(folder))
            _claim(files, claimed, f'the unit slug "{unit.slug}"', Origin(folder))
            for topic in unit.topics:
                origin = Origin(f"{folder}/unit.toml", f"topics.{topic}")
                _claim(files, claimed, f'the topic "{topic}"', origin)
    return dict(read)


def _questions(
    files: Files, units: dict[str, Unit | None]
) -> tuple[dict[str, Question | None], dict[str, Origin]]:
    questions: dict[str, Question | None] = {}
    origins: dict[str, Origin] = {}
    claimed: dict[str, Origin] = {}
    found = (each for folder, unit in units.items() for each in read_questions(files, folder, unit))
    for count, (slug, origin, question) in enumerate(found, 1):
        if count > MAX_QUESTIONS:
            message = f"a course may have up to {MAX_QUESTIONS:,} questions"
            raise AuthorError(*files.problems, Problem(*origin, message))
        if slug and _claim(files, claimed, f'the slug "{slug}"', origin):
            questions[slug], origins[slug] = question, origin
    return questions, origins


def _claim(files: Files, claimed: dict[str, Origin], what: str, origin: Origin) -> bool:
    """Both holders are told, since either may be the one that is being checked."""
    if what not in claimed:
        claimed[what] = origin
        return True
    files.fault(*claimed[what], f"{what} is also used in {origin.file}")
    files.fault(*origin, f"{what} is also used in {claimed[what].file}")
    return False


def _tasks(files: Files) -> dict[str, TaskFolder | None]:
    tasks: dict[str, TaskFolder | None] = {}
    size = 0
    for folder in files.entries("tasks"):
        slug = PurePosixPath(folder).name
        tasks[slug] = task = _task(files, folder, slug)
        size += sum(map(len, task.files.values())) if task else 0
        if size > MAX_TASK_BYTES:
            message = f"a course's tasks may hold {MAX_TASK_BYTES // 1024**3} GB in all"
            raise AuthorError(*files.problems, Problem(folder, "", message))
    return tasks


def _task(files: Files, folder: str, slug: str) -> TaskFolder | None:
    if not SLUG.fullmatch(slug):
        files.fault(folder, "", f"name a task's folder by its slug; {SLUG_RULE}")
        return None
    try:
        return replace(load_task(files.locate(folder)), slug=slug)
    except AuthorError as error:
        files.problems += [replace(each, file=f"{folder}/{each.file}") for each in error.problems]
    except UNREADABLE as error:
        files.fault(folder, "", cause(error))
    return None


def _assessment(files: Files, file: str, stock: Stock) -> Assessment | None:
    path = PurePosixPath(file)
    if path.suffix != ".toml" or not SLUG.fullmatch(path.stem):
        files.fault(file, "", f"name an assessment's file by its slug and .toml; {SLUG_RULE}")
        return None
    data = files.toml(file)
    if data is None:
        return None
    if data.setdefault("slug", path.stem) != path.stem:
        files.fault(file, "slug", "an assessment's slug is the name of its file")
    if data.get("submissions_a_day") == UNLIMITED:
        data["submissions_a_day"] = None
    assessment = files.declared(file, Assessment, data)
    for key, message in unmet(assessment, stock) if assessment else ():
        files.fault(file, key, message)
    return assessment
