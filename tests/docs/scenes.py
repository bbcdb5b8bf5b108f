"""The files that each page supposes its reader to have already."""

import numpy as np
import pandas as pd

from tests.docs import reader
from tests.docs.manual import ROOT, examples

_LOGISTIC = "from sklearn.linear_model import LogisticRegression\nmodel = LogisticRegression()\n"
_HOUSES = """title = "Houses"
kind = "regression"
target = "price"
data = "houses.csv"
metrics = ["r2"]
thresholds = { zero = 0.9, full = 0.99 }
"""
_BANK = """::Recall::Recall divides by the actual positives. {TRUE}

::Half::What is one half? {#0.5:0.01}

::Heading::This only describes what follows.
"""


def _first_course(folder):
    for example in examples(ROOT / "docs/authors.md"):
        reader.save(example, folder)
    return {"bank.gift": _BANK}


def _course_shell(_):
    return {
        "my-course/course.toml": 'title = "Metrics"\n',
        "my-course/units/01-classification-metrics/note.md": "Count first.\n",
    }


def _with_a_project(folder):
    project = 'title = "Project"\npurpose = "project"\nitems = [{ criterion = "Report" }]\n'
    return _first_course(folder) | {"my-course/assessments/project.toml": project}


def _mail(_):
    rng = np.random.default_rng(0)
    mail = pd.DataFrame(rng.normal(size=(2000, 2)), columns=["links", "capitals"])
    mail["label"] = np.where(mail.sum(axis=1) + rng.normal(size=2000) > 1, "spam", "good")
    return {"spam/mail.csv": mail.to_csv(index=False), "spam/reference.py": _LOGISTIC}


def _houses(_):
    rng = np.random.default_rng(0)
    houses = pd.DataFrame({"area": rng.uniform(30, 200, 500), "age": rng.uniform(0, 90, 500)})
    houses["town"] = rng.choice(["North", "South"], 500)
    houses["price"] = 3 * houses.area - houses.age + 200 * (houses.town == "North")
    houses.loc[::20, "age"] = np.nan
    return {"houses/task.toml": _HOUSES, "houses/houses.csv": houses.to_csv(index=False)}


def _roster(_):
    return {"class.csv": "Name;Kood;Contact\nFirst Student;0012;first@example.edu\n"}


_SCENES = {
    "authoring.md": _course_shell,
    "competitions.md": _first_course,
    "gradebook.md": _with_a_project,
    "library.md": _first_course,
    "marking.md": _first_course,
    "people.md": _roster,
    "question-banks.md": lambda _: {"bank.gift": _BANK},
    "submissions.md": _houses,
    "tasks.md": _mail,
}


def set_up(page, folder):
    for name, text in _SCENES.get(page.name, lambda _: {})(folder).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
