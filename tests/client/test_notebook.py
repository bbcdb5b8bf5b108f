"""What a real IPython sends must make the `model` that it has, when the grader reads it."""

import json
import os
import subprocess
import sys

import pytest

from grader.grading.limits import read_program
from grader.harness import client, magics
from tests.journeys.site import ROOT

KERNEL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
found = {}
for name, cells in json.loads(sys.argv[1]).items():
    InteractiveShell.clear_instance()
    shell = InteractiveShell.instance()
    for module in [each for each in sys.modules if each.startswith("heldout")]:
        del sys.modules[module]
    for cell in cells:
        ran = shell.run_cell(cell, store_history=True)
    sent = shell.user_ns.get("sent", b"").decode()
    found[name] = [shell.user_ns["model"], sent, str(ran.error_in_exec)]
print(json.dumps(found))
"""
START, SEND = "import heldout\nmodel = 0", "sent = heldout.notebook.running()"
LOOP = "for n in (1, 2, 3):\n    model += n\n    if n == 2:\n        raise {}\nmodel = -1"
TEXT = 'if True:\n    model = len("""a\nb""")\n    1 / 0'
FUNCTION = "def train():\n    global model\n    model = 3\n    1 / 0\ntrain()"
SAME = {
    "a loop fails": [START, LOOP.format("ValueError"), SEND],
    "a block with a long text fails": [START, TEXT, SEND],
    "a function fails": [START, FUNCTION, SEND],
    "a line fails half-way": [START, "model = 3; 1 / 0; model = -1", SEND],
    "a timed cell fails": [START, "%%time\nmodel = 3\n1 / 0\nmodel = -1", SEND],
    "a decorator fails": [START, "model = 3\n@absent\ndef f(): pass\nmodel = -1", SEND],
    "a decorated function fails": [START, "model = 3\n@id\ndef f(x=1 / 0): pass", SEND],
    "a magic runs over two lines": [START, f"%pwd a \\\n  b\nmodel = 3\n{SEND}\n1"],
    "a cell fails before the import": ["model = 3\n1 / 0\nmodel = -1", "import heldout", SEND],
    "a block with a magic fails": [START, "%pwd \\\n a\nif True:\n  %pwd\n  model = 3\n  x", SEND],
    "a block exits": [START, "model = 3\nif True:\n    raise SystemExit\nmodel = -1", SEND],
    "a cell is not Python": [START, "model = 3", "model = -1\nif", SEND],
    "one call is interrupted": [START, "model = 3\nraise KeyboardInterrupt\nmodel = -1", SEND],
}
INTERRUPTED = [START, LOOP.format("KeyboardInterrupt"), SEND]


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    env = os.environ | {"IPYTHONDIR": str(tmp_path_factory.mktemp("ipython"))}
    command = [sys.executable, "-c", KERNEL, json.dumps(SAME | {"interrupted": INTERRUPTED})]
    printed = subprocess.check_output(command, env=env, cwd=ROOT, text=True)
    return json.loads(printed.splitlines()[-1])


@pytest.mark.parametrize("name", SAME)
def test_what_is_sent_makes_the_model_that_the_kernel_has(name, kernels, monkeypatch):
    model, sent, _ = kernels[name]
    monkeypatch.setitem(sys.modules, "heldout", None)  # so that the real one comes back
    client.offer()
    made = {}
    for cell in read_program("notebook.ipynb", sent.encode()).cells:
        exec(compile(magics.parse(cell), cell.filename, "exec"), made)
    assert made["model"] == model == 3


def test_a_loop_that_was_interrupted_can_not_be_run_again_so_nothing_is_sent(kernels):
    _, sent, said = kernels["interrupted"]
    assert not sent
    assert "[2] was interrupted" in said
