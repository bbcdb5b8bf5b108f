"""From a file's bytes to questions that a course would accept."""

import json
import math
from contextlib import suppress

from grader import questions
from grader.authoring.banks.bank import Bank, BankError, Imported, Skipped, Unfit
from grader.authoring.banks.entry import Content, Draft, Entry, Source
from grader.authoring.banks.formats import FORMATS
from grader.authoring.banks.limits import MAX_BYTES, MAX_QUESTIONS, MB, require_within
from grader.authoring.banks.text.plain import from_plain, one_line, opening_words
from grader.authoring.images import embedded
from grader.authoring.proofreading import slips
from grader.authoring.variants import sound

_TITLE = 200


def read_bank(name: str, content: bytes) -> Bank:
    """Every question is either imported or skipped. Raises BankError for an unusable file."""
    try:
        require_within(math.ceil(len(content) / MB), MAX_BYTES // MB, "MB")
        return _read(name, Source(content))
    except BankError as error:
        raise BankError(f"{name}: {error}") from None


def _read(name: str, source: Source) -> Bank:
    known = next(each for each in FORMATS if each.recognises(source))
    imported: list[Imported] = []
    skipped: list[Skipped] = []
    warnings: list[str] = []
    first: dict[str, str] = {}
    image_bytes = 0
    for entry in known.entries(source):
        if isinstance(entry, str):
            warnings.append(entry)
            continue
        draft, title = Draft(), one_line(entry.title, _TITLE)
        where = f"{entry.where} ({title[:60]})" if title else entry.where
        try:
            question = _imported(entry, draft, where, title)
        except (Unfit, questions.InvalidQuestion) as error:
            skipped.append(Skipped(where, str(error)))
        else:
            imported.append(question)
            twin = first.setdefault(json.dumps({**question.content, "images": None}), where)
            if twin is not where:
                draft.notes.append(f"it is the same as the question at {twin}")
            warnings += (f"{where}: {note}" for note in dict.fromkeys(draft.notes))
        image_bytes += draft.image_bytes
        require_within(image_bytes // MB, MAX_BYTES // MB, "MB of images, counting each use")
        require_within(len(imported) + len(skipped), MAX_QUESTIONS, "questions")
    if not (imported or skipped or warnings):
        raise BankError("it holds no question")
    return Bank(name, known.name, tuple(imported), tuple(skipped), tuple(warnings))


def _imported(entry: Entry, draft: Draft, where: str, title: str) -> Imported:
    data = entry.build(draft)
    if title and not data["prompt"]:
        draft.notes.append("it has no question text, so its title is asked")
        data["prompt"] = from_plain(title)
    content = _checked(data, draft)
    title = title or opening_words(content["prompt"])
    return Imported(where, title, entry.category, content, entry.ident, _points(entry.points))


def _checked(data: Content, draft: Draft) -> Content:
    """The same checks as a course folder gets, so that an import can't break a course."""
    if not data["prompt"]:
        raise Unfit("it has no question text")
    variant = sound(embedded(data, draft.images))
    content = questions.dump(questions.load(data) if draft.images else variant)
    if faults := list(slips(variant, generated=False)):
        raise questions.InvalidQuestion(*faults)
    written = json.dumps(content) if draft.images else ""
    images = {name: encoded for name, encoded in sorted(draft.images.items()) if name in written}
    return content | {"images": images} if images else content


def _points(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    return 1.0
