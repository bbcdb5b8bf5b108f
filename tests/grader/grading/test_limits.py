import json
import subprocess
import sys

import pytest

from grader.contract import Status
from grader.grading import limits
from tests.grader.grading.samples import LINEAR, line, notebook, prepared

ACCENTED = "# Modèle linéaire, évalué sur des données cachées\nprint('déjà vu')\n"


def test_the_web_process_can_import_the_limits_without_numpy():
    code = "import sys, grader.grading.limits; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_script_reads_the_same_however_it_was_saved(encoding, line_end):
    content = ACCENTED.replace("\n", line_end).encode(encoding)
    assert limits.code_text("Work.PY", content) == ACCENTED


@pytest.mark.parametrize("name", ["work.ipynb", "work.py"])
def test_a_notebooks_cells_are_numbered_as_the_editor_counts_them(name):
    assert limits.code_text(name, notebook(["a = 1", "", "b"])) == "# Cell 2\na = 1\n\n# Cell 4\nb"


def test_a_file_that_holds_no_code_displays_as_nothing():
    assert limits.code_text("a.ipynb", b"{") == limits.code_text("a.csv", b"1\n2") == ""


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("work.docx", b"x", "not a .docx file"),
        ("work", b"x", "no extension"),
        ("work.py", b"", "empty"),
        ("work.py", b" \n", "no code"),
        ("work.py", b"#" * 600_000, "512 KB"),
        ("work.py", bytes(range(256)) * 4, "not a text file"),
        ("work.ipynb", LINEAR.encode(), "name it .py"),
        ("work.ipynb", b"[" * 100_000, "damaged"),
        ("work.ipynb", b"[" + b"[]," * 1_000_000 + b"1]", "holds too much"),
        ("work.ipynb", b"[]", "no cells"),
        ("work.ipynb", b'{"cells": [{"cell_type": "code", "source": 3}]}', "Cell 1"),
        ("work.ipynb", b'{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}', "'R'"),
        ("work.ipynb", notebook(["1"] * 2000), "2,000 cells"),
        ("work.ipynb", notebook(["#" * 600_000]), "512 KB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_file_is_invalid_with_its_cause(grader, name, content, words):
    result = grader.grade(prepared(grader, line), name, content)
    assert (result.status, result.reached_hidden) == (Status.INVALID, False)
    assert words in result.report.message


def test_a_notebooks_saved_outputs_are_no_obstacle(grader):
    saved = json.loads(notebook([LINEAR]))
    saved["cells"][1]["outputs"] = [{"data": {"image/png": "iVBORw0K" * 600_000}}]
    result = grader.grade(prepared(grader, line), "work.ipynb", json.dumps(saved).encode())
    assert result.status is Status.SCORED
