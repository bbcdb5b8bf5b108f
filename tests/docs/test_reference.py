"""The manual's links lead somewhere, and it names what the code offers, no more and no less."""

import re
import subprocess
import sys
import tomllib
from urllib.parse import urlsplit

import pytest

import grader
from courseware.config.cli import VERBS
from grader.authoring.assessment import Assessment
from grader.authoring.scheme import Category, Scheme
from grader.questions.variant import KINDS
from grader.scoring.catalogue import METRICS
from tests.docs import commands, manual
from tests.docs.manual import PAGES, ROOT

OPERATING = ROOT / "docs/operating.md"
VARIABLE = re.compile(r"HELDOUT_[A-Z0-9_]*[A-Z0-9]\b")
# One of Heldout's processes, or tests, sets these for another.
INTERNAL = {"HELDOUT_CANARY", "HELDOUT_SUPERVISED", "HELDOUT_WARM_LIBRARIES"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def targets(page):
    for link in map(urlsplit, manual.links(page)):
        if not link.scheme:
            yield (page.parent / link.path).resolve() if link.path else page, link.fragment


def variables(paths):
    return {name for path in paths for name in VARIABLE.findall(path.read_text(encoding="utf-8"))}


def first_cells(page, heading):
    return [cells[0] for under, cells in manual.rows(page) if under == heading]


@each_page
def test_links_and_anchors_lead_somewhere(page):
    for path, anchor in targets(page):
        assert path.exists(), path.name
        assert not anchor or anchor in manual.anchors(path), f"{path.name}#{anchor}"


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - {path for path, _ in targets(ROOT / "README.md")} == set()


def test_pages_that_the_code_points_at_exist():
    for source in manual.sources(*manual.PACKAGES):
        for name in re.findall(r"docs/[\w-]+\.md", source.read_text(encoding="utf-8")):
            assert ROOT / name in PAGES, source


@each_page
def test_paths_verbs_and_options_named_in_prose_exist(page):
    for span in manual.code_spans(page):
        assert not any(map(commands.missing, span.split())), span
        if called := re.match(r"heldout ([a-z]+)", span):
            assert called[1] in VERBS, span
            if called[1] != "manage":
                assert set(re.findall(r"--[\w-]+", span)) <= commands.options(called[1]), span


@pytest.mark.parametrize("verb", VERBS)
def test_the_table_of_commands_has_every_option(verb):
    usage = " ".join(c for c in first_cells(OPERATING, "Commands") if f"`heldout {verb}" in c)
    assert usage
    assert set(re.findall(r"--[\w-]+", usage)) == commands.options(verb) - {"--data", "--help"}


def test_the_table_of_settings_has_every_variable_that_the_product_reads():
    listed = set(VARIABLE.findall(" ".join(first_cells(OPERATING, "Settings"))))
    assert listed == variables(manual.sources(*manual.PACKAGES)) - INTERNAL


def test_the_manual_and_the_code_know_the_same_variables():
    deployed = [path for path in ROOT.glob("deploy/**/*") if path.is_file()]
    code = [*manual.sources(*manual.PACKAGES, "tests", "benchmarks"), *deployed]
    assert variables(PAGES) == variables(code) - INTERNAL


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("scoring.md", METRICS),
        ("authoring.md", Assessment.model_fields),
        ("authoring.md", KINDS),
        ("gradebook.md", [*Scheme.model_fields, *Category.model_fields]),
        ("library.md", grader.__all__),
    ],
)
def test_a_reference_page_names_every_member(page, names):
    page = ROOT / "docs" / page
    code = " ".join([*manual.code_spans(page), *(each.text for each in manual.examples(page))])
    assert set(names) - set(re.findall(r"[\w-]+", code)) == set()


def test_the_changelog_has_an_entry_for_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert version.replace(".", "") in manual.anchors(ROOT / "CHANGELOG.md")


def test_the_library_imports_only_what_its_page_says():
    code = """
import sys
import grader
assert "pydantic" not in sys.modules
from grader import load_course, load_task, questions, read_bank, validate
assert "pandas" not in sys.modules and "numpy" not in sys.modules
from grader import *
assert "django" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
