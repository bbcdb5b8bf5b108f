"""Every fenced example of the manual is run, or its page says why not."""

from contextlib import ExitStack
from functools import cache

import pytest

from grader import Grader
from tests.docs import manual, scenes
from tests.docs.reader import Reader
from tests.journeys import stocked


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    """A sandbox and a site with the small course, each started when a page first wants it."""
    with ExitStack() as stack:
        site = stocked.small_course(tmp_path_factory, cluster=False)
        yield (
            cache(lambda: stack.enter_context(Grader())),
            cache(lambda: stack.enter_context(site)),
        )


@pytest.mark.parametrize(
    "page", [page for page in manual.PAGES if any(manual.examples(page))], ids=lambda p: p.name
)
def test_a_reader_can_follow_the_page(page, tmp_path, services):
    scenes.set_up(page, tmp_path)
    Reader(tmp_path, *services).follow(page)


@pytest.mark.parametrize(
    ("note", "language", "text", "complaint"),
    [
        ("", "", "heldout up", "give the block a language"),
        ("", "toml", "a = 1", "can't be run"),
        ("", "sh", "make", "never run from a page"),
        ("", "sh", "ls absent", "absent"),
        ("", "console", "$ echo one\ntwo", "one"),
        ("", "pycon", ">>> 1 + 1\n3", "Got"),
        ("not run:", "sh", "ls", "unknown note"),
        ("not run: it serves", "sh", "sudo -u heldout heldout up --prot 80", "parser refuses"),
        ("not run: it installs", "sh", "scripts/absent", "not in the repository"),
        ("tested by tests/docs/manual.py", "sh", "ls", "faulty.md"),
        ("save as spare.toml", "toml", "a = 1", "nothing uses spare.toml"),
        ("save as course/course.toml", "toml", 'titel = "Typo"', "titel"),
    ],
)
def test_a_faulty_example_is_caught(note, language, text, complaint, tmp_path, services):
    page = tmp_path / "faulty.md"
    page.write_text(f"<!-- {note} -->\n```{language}\n{text}\n```\n")
    with pytest.raises(AssertionError, match=complaint):
        Reader(tmp_path, *services).follow(page)
