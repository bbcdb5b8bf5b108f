"""A small course folder, made of the manual's examples."""

from tests.grader.questions.examples import GENERATORS, TOML_BLOCKS

UNIT = "units/10-classification-metrics"
QUESTIONS = f"{UNIT}/questions"
FILES = {
    "course.toml": 'title = "Métriques"\n',
    f"{UNIT}/unit.toml": TOML_BLOCKS[0],
    f"{UNIT}/note.md": "# Metrics\n\n![A tree](images/tree.png)\n",
    f"{UNIT}/images/tree.png": b"\x89PNG",
    f"{QUESTIONS}/kinds.toml": "\n".join(each for each in TOML_BLOCKS if "[[question]]" in each),
    f"{QUESTIONS}/precision_from_counts.py": GENERATORS[0],
    f"{QUESTIONS}/worst_class.py": GENERATORS[1],
    "assessments/metrics-quiz.toml": next(each for each in TOML_BLOCKS if "[[items]]" in each),
}


def write_course(root, changes=None):
    """None in `changes` leaves a file out."""
    for name, content in (FILES | (changes or {})).items():
        if content is not None:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def statement(slug, extra="", prompt=None):
    return f"""
[[question]]
slug = "{slug}"
topic = "precision-recall"
kind = "true-false"
prompt = '{prompt or slug}'
answer = true
explanation = "It is."
{extra}
"""


def generator(keys="", before="pass"):
    """A sum, with `keys` laid over its dict. `before` is on line 6."""
    return f"""TOPIC = "precision-recall"


def generate(rng):
    a, b = rng.randint(1, 99), rng.randint(1, 99)
    {before}
    question = {{"kind": "number", "prompt": f"{{a}} + {{b}}?", "answer": a + b}}
    return question | {{"explanation": "Add.", {keys}}}
"""
