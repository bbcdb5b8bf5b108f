"""Reading one unit's folder: its topics, its note and its questions."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Annotated, Any, NamedTuple

from pydantic import Field, StringConstraints

from grader import questions
from grader.authoring import generator, variants
from grader.authoring.assessment import Declared
from grader.authoring.course import Question, Unit, Use
from grader.authoring.files import SLUG, SLUG_RULE, Files
from grader.authoring.images import embedded, named_in, named_in_source, read_images
from grader.contract import AuthorError

MAX_NOTE_BYTES = 512 * 1024
MAX_TOPICS = 200

Title = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]
_FOLDER = re.compile(rf"([0-9]{{1,3}})-({SLUG.pattern})")
_FILING = ("slug", "topic", "use")


class Origin(NamedTuple):
    file: str
    place: str = ""

    def at(self, key: str) -> str:
        return ", ".join(filter(None, (self.place, key)))


class _Manifest(Declared):
    title: Title
    topics: dict[str, Title] = Field(default={}, max_length=MAX_TOPICS)


def read_unit(files: Files, folder: str) -> Unit | None:
    named = _FOLDER.fullmatch(PurePosixPath(folder).name)
    if not named:
        files.fault(
            folder, "", f"name a unit's folder by number and slug, as 03-plots; {SLUG_RULE}"
        )
        return None
    file, note_file = f"{folder}/unit.toml", f"{folder}/note.md"
    manifest = files.declared(file, _Manifest, files.toml(file))
    note = (files.text(note_file, MAX_NOTE_BYTES) or "") if files.exists(note_file) else ""
    images = read_images(files, folder, named_in(note), note_file)
    if manifest is None:
        return None
    for topic in manifest.topics:
        if not SLUG.fullmatch(topic):
            files.fault(file, f"topics.{topic}", SLUG_RULE)
    return Unit(named[2], int(named[1]), manifest.title, note, manifest.topics, images)


def read_questions(
    files: Files, folder: str, unit: Unit | None
) -> Iterator[tuple[str, Origin, Question | None]]:
    """Each slug and where it stands, with its question if that is sound: fixed ones first."""
    generators = {}
    for file in files.entries(f"{folder}/questions"):
        path = PurePosixPath(file)
        if path.suffix.lower() == ".toml":
            yield from _fixed_file(files, folder, unit, file)
        elif path.suffix.lower() == ".py":
            generators[path.stem.replace("_", "-"), file] = Origin(file)
        else:
            files.fault(file, "", "a unit's questions folder holds only .toml and .py files")
    for (slug, _), origin in sorted(generators.items()):
        yield slug, origin, _generator(files, folder, unit, origin, slug)


def _fixed_file(
    files: Files, folder: str, unit: Unit | None, file: str
) -> Iterator[tuple[str, Origin, Question | None]]:
    defaults = files.toml(file)
    if defaults is None:
        return
    tables = defaults.pop("question", [])
    if tables == []:  # a file that was cut short would otherwise withdraw its questions
        files.fault(file, "", "this file has no [[question]]")
    for key in sorted(defaults.keys() - {"topic", "use"}):
        files.fault(file, key, "only topic and use may stand above the first [[question]]")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        files.fault(file, "question", "begin each question with [[question]], in double brackets")
        return
    for number, table in enumerate(tables, 1):
        slug = table.get("slug")
        slug = slug if isinstance(slug, str) else ""
        origin = Origin(file, f"question {slug[:80] or number}")
        filing = {"use": Use.PRACTICE, **defaults, **table, "slug": slug}
        data = {key: value for key, value in table.items() if key not in _FILING}
        content = _fixed_content(files, folder, origin, data)
        yield slug, origin, _filed(files, unit, origin, filing, content, generated=False)


def _fixed_content(
    files: Files, folder: str, origin: Origin, data: dict[str, Any]
) -> dict[str, Any] | None:
    try:
        content = questions.dump(questions.load(data))
        names = set(named_in(content))
        images = read_images(files, folder, names, *origin)
        if images.keys() != names:
            return None
        variants.sound(embedded(content, images))
    except questions.InvalidQuestion as error:
        for fault in error.faults:
            files.fault(origin.file, origin.at(fault.key), fault.message)
        return None
    return content | ({"images": images} if images else {})


def _generator(
    files: Files, folder: str, unit: Unit | None, origin: Origin, slug: str
) -> Question | None:
    source = files.text(origin.file, generator.MAX_SOURCE_BYTES)
    if source is None:
        return None
    try:
        filing = {"use": Use.BOTH, **generator.declarations(origin.file, source), "slug": slug}
    except AuthorError as error:
        files.problems += error.problems
        return None
    images = read_images(files, folder, named_in_source(source), origin.file)
    content = {"source": source, **({"images": images} if images else {})}
    return _filed(files, unit, origin, filing, content, generated=True)


def _filed(
    files: Files,
    unit: Unit | None,
    origin: Origin,
    filing: Mapping[str, Any],
    content: Mapping[str, Any] | None,
    *,
    generated: bool,
) -> Question | None:
    slug, topic, use = (filing.get(key) for key in _FILING)
    uses = [each for each in Use if generated or each is not Use.BOTH]
    faults = {}
    if not SLUG.fullmatch(str(slug)):
        faults["slug"] = SLUG_RULE if slug else "every question needs a slug"
    if unit and topic not in list(unit.topics):
        faults["topic"] = (
            f"should be one of this unit's ({', '.join(unit.topics)}), not {topic!r:.80}"
        )
    if use not in uses:
        faults["use"] = f"should be one of {', '.join(uses)}, not {use!r:.80}"
    for key, message in faults.items():
        shown = key.upper() if generated and key != "slug" else key
        files.fault(origin.file, origin.at(shown), message)
    if faults or unit is None or content is None:
        return None
    return Question(str(slug), unit.slug, str(topic), Use(str(use)), generated, content)
