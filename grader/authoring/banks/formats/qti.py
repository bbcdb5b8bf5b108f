"""QTI 1.2 as Canvas writes it: one XML file, a zip of quizzes, or a course cartridge."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from xml.etree.ElementTree import Element

from grader.authoring.banks import documents
from grader.authoring.banks.archive import Archive, is_archive
from grader.authoring.banks.bank import BankError
from grader.authoring.banks.entry import Entry, Source
from grader.authoring.banks.formats import categories, qti_item

_ROOT = "questestinterop"
_RECORDS = frozenset(["item", "bankentry_item", "sourcebank_ref"])
_PORTABLE_COPY = re.compile(r"(.*?)([^/]+)/assessment_qti\.xml")


def recognises(source: Source) -> bool:
    return is_archive(source.content) or documents.root_of(source.text) == _ROOT


def entries(source: Source) -> Iterator[Entry | str]:
    if not is_archive(source.content):
        documents.require_few([source.text], "item")
        yield from _document("", source.text, lambda address: None)
        return
    archive = Archive(source.content)
    every = set(archive.names)
    names = [
        n for n in archive.names if n.lower().endswith((".xml", ".qti")) and not _is_copy(n, every)
    ]
    texts = {
        name: Source(content).text
        for name, content in zip(names, archive.read(names), strict=True)
        if _ROOT.encode() in content[:20_000].replace(b"\0", b"")
    }
    texts = {name: text for name, text in texts.items() if documents.root_of(text) == _ROOT}
    if not texts:
        raise BankError("its archive holds no QTI 1.2 quiz or bank (QTI 2 and 3 are not read)")
    documents.require_few(list(texts.values()), "item")
    for name, text in texts.items():
        try:
            yield from _document(f"{name}, ", text, partial(archive.linked, name))
        except BankError as error:
            raise BankError(f"{name}: {error}") from None


def _is_copy(name: str, every: set[str]) -> bool:
    """A cartridge has each quiz twice, and the portable form lacks most kinds of question."""
    found = _PORTABLE_COPY.fullmatch(name[:1000])
    return found is not None and f"{found[1]}non_cc_assessments/{found[2]}.xml.qti" in every


def _document(file: str, text: str, find: Callable[[str], bytes | None]) -> Iterator[Entry | str]:
    paths: dict[tuple[Element, ...], tuple[str, ...]] = {}
    for line, node, ancestors in documents.records(text, _RECORDS):
        where = f"{file}line {line}"
        if node.tag != "item":
            yield f"{where}: the quiz draws on another bank, which must be imported too"
            continue
        if ancestors not in paths:
            paths[ancestors] = categories.path(map(_title, ancestors))
        points = qti_item.metadata(node).get("points_possible", "")
        build = partial(qti_item.question, node, find)
        yield Entry(
            where, build, node.get("title", ""), paths[ancestors], node.get("ident", ""), points
        )


def _title(node: Element) -> str:
    named = qti_item.metadata(node).get("bank_title") if node.tag == "objectbank" else None
    return named or node.get("title", "")
