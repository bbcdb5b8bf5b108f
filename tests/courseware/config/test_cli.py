import json
import os
import shutil
import subprocess
import sys

import pytest

from grader.authoring.folder import load_course
from tests.courseware.cast import FOLDER
from tests.journeys.site import HELDOUT, ROOT


@pytest.fixture
def run(tmp_path):
    def call(*arguments, command=HELDOUT):
        env = os.environ | {"HELDOUT_DATA": str(tmp_path / "data")}
        words = [*command, *map(str, arguments)]
        return subprocess.run(words, env=env, text=True, capture_output=True, input="")

    return call


def test_help_imports_neither_django_nor_pandas(run):
    done = run("--help", command=[sys.executable, "-X", "importtime", "-m", "courseware"])
    assert "validate" in done.stdout
    assert " argparse" in done.stderr
    assert [name for name in (" django", " pandas") if name in done.stderr] == []


def test_a_wrong_call_exits_with_2_and_unusable_input_with_1(run, tmp_path):
    assert [run(*call).returncode for call in ([], ["fly"], ["up", "--port=http"])] == [2, 2, 2]
    done = run("grade", FOLDER / "tasks/line", tmp_path / "nowhere.py")
    assert (done.returncode, "nowhere" in done.stderr) == (1, True)


def test_manage_py_has_our_verbs_and_djangos_and_grading_needs_no_data_folder(run, tmp_path):
    manage, task = [sys.executable, ROOT / "manage.py"], FOLDER / "tasks/line"
    done = run("grade", task, task / "reference.py", "--json", command=manage)
    assert json.loads(done.stdout)["status"] == "scored"
    assert not (tmp_path / "data").exists()
    assert "no issues" in run("check", command=manage).stdout


def test_a_folder_is_loaded_previewed_when_changed_and_exported_whole(run, tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "course")
    assert "No account has" in run("load", folder, "--instructor", "nobody").stderr
    run("manage", "shell", "-c", "from tests.courseware import cast; cast.account('teacher')")
    assert "Loaded into course 1" in run("load", folder, "--instructor", "teacher").stdout

    (folder / "units/01-sums/note.md").write_text("Rewritten.\n")
    assert run("load", folder, "--course", 1).stdout.splitlines() == [
        "Change unit sums",
        "Nothing was changed. Add --yes to load it.",
    ]
    run("export", tmp_path / "out", "--course", 1)
    assert load_course(tmp_path / "out") == load_course(FOLDER)
