"""The manual's own example of each kind, so that the manual is tested too."""

import re
import tomllib
from pathlib import Path

from grader import questions

MANUAL = (Path(__file__).parents[3] / "docs/authoring.md").read_text(encoding="utf-8")
TOML_BLOCKS = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
GENERATORS = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
EXAMPLES = {
    table["kind"]: {key: value for key, value in table.items() if key not in ("slug", "use")}
    for block in TOML_BLOCKS
    for table in tomllib.loads(block).get("question", [])
}


def example(kind, **changes):
    return questions.load(EXAMPLES[kind] | changes)


def fields(variant, seed):
    return [field for section in questions.form(variant, seed) for field in section.fields]


def answer(variant, *entries, seed=0):
    """What a student sends who types or picks these, in the order of the fields.

    Options are picked by their label, several as a set. A dict picks an option for each field's
    own label.
    """
    shown = fields(variant, seed)
    if isinstance(entries[0], dict):
        entries = [entries[0].get(field.label, "") for field in shown]
    raw = {}
    for field, entry in zip(shown, entries, strict=True):
        labels = entry if isinstance(entry, set) else {entry}
        picked = [option.value for option in field.options if option.label in labels]
        assert not (field.options and entry) or len(picked) == len(labels)
        raw[field.name] = ",".join(picked) if field.options else entry
    return raw


def marked(variant, *entries):
    return questions.mark(variant, 0, answer(variant, *entries))
