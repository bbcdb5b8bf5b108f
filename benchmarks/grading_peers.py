"""Other ways to grade a workload. Each sets itself up, and returns a function that grades once.

Otter and nbgrader exit 0 whatever the submission did, so every run's score is checked.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from grading_workloads import Workload

PEERS = Path(__file__).resolve().parents[1] / ".venv-peers"
PINNED = ("otter-grader==7.0.0", "nbgrader==0.9.6", "ipykernel==7.4.0")
DATA = ("train.csv", "hidden.csv")


def install() -> None:
    """Into an environment of their own, with the same numerical libraries as this one."""
    same = [f"{name}=={version(name)}" for name in ("numpy", "pandas", "scipy", "scikit-learn")]
    wanted, stamp = [*PINNED, *same], PEERS / "installed.json"
    if stamp.exists() and json.loads(stamp.read_text()) == wanted:
        return
    print(f"Installing the peers into {PEERS.name}", file=sys.stderr)
    subprocess.run([sys.executable, "-m", "venv", PEERS], check=True)
    pip = [PEERS / "bin" / "python", "-m", "pip", "install", "--quiet", "--compile"]
    subprocess.run([*pip, *wanted], check=True, stdout=sys.stderr)
    stamp.write_text(json.dumps(wanted))


def fresh(workload: Workload, task: Path, folder: Path) -> Callable[[], None]:
    _copy_data(task, folder)
    (folder / "solution.py").write_text(workload.script + "\n".join(workload.test))
    return lambda: _run(folder, sys.executable, "solution.py")


def otter(workload: Workload, task: Path, folder: Path) -> Callable[[], None]:
    _copy_data(task, folder)
    (folder / "solution.py").write_text(workload.script)
    (folder / "out").mkdir()
    (folder / "tests").mkdir()
    (folder / "tests" / "q1.py").write_text(
        'from otter.test_files import test_case\nOK_FORMAT = False\nname = "q1"\npoints = 1\n'
        "@test_case()\ndef test_score(model):\n    " + "\n    ".join(workload.test)
    )
    _run(folder, "otter", "generate", "-t", "tests", "-o", "autograder.zip", *DATA)

    def grade() -> None:
        results = folder / "out" / "results.json"
        results.unlink(missing_ok=True)
        _run(folder, "otter", "run", "-a", "autograder.zip", "-o", "out", "solution.py")
        _require_full(
            "Otter", sum(t.get("score", 0) for t in json.loads(results.read_text())["tests"])
        )

    return grade


def nbgrader(workload: Workload, task: Path, folder: Path, batch: int = 1) -> Callable[[], None]:
    source = folder / "source" / "ps1"
    _copy_data(task, source)
    (folder / "nbgrader_config.py").write_text('get_config().CourseDirectory.course_id = "c"\n')
    for place in (source, *(folder / "submitted" / f"s{n}" / "ps1" for n in range(batch))):
        place.mkdir(parents=True, exist_ok=True)
        (place / "p1.ipynb").write_text(_notebook(workload))
    _run(folder, "nbgrader", "generate_assignment", "ps1")

    def query(statement: str) -> list[tuple[float]]:
        with closing(sqlite3.connect(folder / "gradebook.db")) as gradebook, gradebook:
            return gradebook.execute(statement).fetchall()

    def grade() -> None:
        query("UPDATE grade SET auto_score = 0")
        _run(folder, "nbgrader", "autograde", "ps1", "--force")
        _require_full("nbgrader", query("SELECT sum(auto_score) FROM grade")[0][0] / batch)

    return grade


def _notebook(workload: Workload) -> str:
    def cell(name: str, code: str, **marks: object) -> dict[str, object]:
        metadata = {"nbgrader": {"grade_id": name, "schema_version": 3, "task": False, **marks}}
        blank: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
        return {**blank, "id": name, "metadata": metadata, "source": code}

    cells = [
        cell("answer", workload.script, solution=True, grade=False, locked=False),
        cell("test", "\n".join(workload.test), solution=False, grade=True, locked=True, points=1),
    ]
    kernel = {"kernelspec": {"name": "python3", "language": "python", "display_name": "Python"}}
    return json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5})


def _copy_data(task: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    for name in DATA:
        shutil.copy(task / name, folder)


def _run(folder: Path, *command: str) -> None:
    env = {**os.environ, "PATH": f"{PEERS / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")


def _require_full(peer: str, score: float) -> None:
    if score != 1:
        raise SystemExit(f"{peer} gave the solution {score} of 1, so its time would mean nothing.")
