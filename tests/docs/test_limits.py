"""Every number on the page of limits is the code's own, and every limit of the code is there."""

import re
import tomllib
from datetime import timedelta
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

from tests.docs import manual
from tests.docs.manual import ROOT

SOURCES = tomllib.loads(Path(__file__).with_name("limits.toml").read_text(encoding="utf-8"))
INTERNAL = SOURCES.pop("internal")
ROWS = {
    (heading, cells[0]): cells[1]
    for heading, cells in manual.rows(ROOT / "docs/limits.md")
    if heading != "What Heldout does not do"
}
SIZES = {"KB": 2**10, "MB": 2**20, "GB": 2**30, "TB": 2**40}
QUANTITY = re.compile(r"(?<![\w.])(\d+(?:,\d{3})*(?:\.\d+)?(?:e\d+)?)(?: ([a-zA-Z]+))?")


def quantities(text):
    return [(float(number.replace(",", "")), unit) for number, unit in QUANTITY.findall(text)]


def member(whole, name):
    if hasattr(whole, "base_fields"):
        return whole.base_fields[name]
    if hasattr(whole, "model_json_schema"):
        schema = whole.model_json_schema()["properties"][name]
        return schema | schema.get("anyOf", [{}])[0]
    if isinstance(whole, dict):
        return whole[name]
    return whole[int(name)] if name.isdecimal() else getattr(whole, name)


def values(source):
    if " ~ " in source:
        file, pattern = source.split(" ~ ")
        found = re.search(pattern, (ROOT / file).read_text(encoding="utf-8"))
        assert found, source
        return [float(number) for number in found.groups()]
    module, names = source.split(":")
    value = reduce(member, names.split("."), import_module(module))
    if isinstance(value, range):
        return [value[0], value[-1]]
    if isinstance(value, str):
        return [number for number, _ in quantities(value)]
    return [value() if callable(value) else value]


def as_stated(value, unit, source):
    if isinstance(value, timedelta):
        return value / timedelta(**{unit.removesuffix("s") + "s": 1})
    return float(value) if "_mb" in source else float(value) / SIZES.get(unit, 1)


def test_each_row_names_its_sources():
    assert set(ROWS) == {(heading, row) for heading in SOURCES for row in SOURCES[heading]}


@pytest.mark.parametrize(("heading", "row"), ROWS)
def test_a_rows_numbers_are_those_of_the_code(heading, row):
    stated = quantities(ROWS[heading, row])
    kept = [(value, source) for source in SOURCES[heading][row] for value in values(source)]
    assert len(stated) == len(kept)
    for (number, unit), (value, source) in zip(stated, kept, strict=True):
        assert number == as_stated(value, unit, source), source


def test_every_constant_named_as_a_limit_is_on_the_page():
    cited = [source for rows in SOURCES.values() for row in rows.values() for source in row]
    named = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts) + ":" + name
        for path in manual.sources(*manual.PACKAGES)
        for name in re.findall(r"^((?:MAX|MOST)_\w+)(?::.*)? = ", path.read_text("utf-8"), re.M)
    }
    assert named - set(cited) == set(INTERNAL)


def test_no_other_page_keeps_a_list_of_limits():
    assert [page.name for page in manual.PAGES if "limits" in manual.anchors(page)] == ["limits.md"]
