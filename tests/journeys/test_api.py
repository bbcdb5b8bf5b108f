"""Tokens, the reference, the command, a notebook and the manual's examples, on a real site."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from django.urls import reverse

import heldout
from tests.journeys.site import HELDOUT, PASSWORD, ROOT

BLOCKS = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
TERMINAL, FIRST_CELL, SECOND_CELL, START, STUDENT, INSTRUCTOR = BLOCKS
TOKENS = """
from django.utils import timezone
from courseware.accounts.models import User
from courseware.api.tokens import issue
for user in User.objects.all():
    print(user.username, issue(user, "Tests", 1, timezone.now()))
"""
# Runs cells in a real IPython, and prints what a notebook would show of each.
KERNEL = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell, shown = InteractiveShell.instance(), []
for cell in json.loads(sys.argv[1]):
    ran = shell.run_cell(cell, store_history=True)
    drawn, _ = shell.display_formatter.format(ran.result)
    shown.append(drawn if ran.success else str(ran.error_in_exec))
print(json.dumps(shown))
"""


@pytest.fixture(scope="module")
def tokens(small_site):
    return dict(line.split() for line in small_site.python(TOKENS).splitlines())


@pytest.fixture
def run(small_site, tokens, tmp_path):
    def as_(who, *command, status=0):
        env = os.environ | {"HELDOUT_TOKEN": tokens[who], "IPYTHONDIR": str(tmp_path / "ipython")}
        env["PATH"] = f"{Path(sys.executable).parent}:{env['PATH']}"
        words = [word.replace("https://heldout.example.edu", small_site.url) for word in command]
        done = subprocess.run(words, env=env, cwd=tmp_path, text=True, capture_output=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stderr if status else done.stdout

    return as_


def test_a_student_makes_a_token_reads_the_reference_and_revokes_it(small_site, visit, inspect):
    page = visit(small_site, "student")
    page.goto("/account/")
    page.locator("a[href='/account/tokens/']").click()
    page.get_by_label("Name").fill("My laptop")
    page.get_by_label("Your password").fill(PASSWORD)
    inspect(page, "tokens")
    page.get_by_role("button", name="Make it").click()
    bearer = {"Authorization": f"Bearer {page.locator('#secret').inner_text()}"}
    inspect(page, "token-made")
    assert page.request.get("/api/v1/courses", headers=bearer).json()["count"] == 1
    page.get_by_role("button", name="Revoke My laptop").click()
    page.get_by_text("no longer works").wait_for()
    assert page.request.get("/api/v1/courses", headers=bearer).status == 401

    page.get_by_role("link", name="the API").click()
    page.locator("#submit summary").click()
    assert "Idempotency-Key" in page.locator("#submit").inner_text()
    page.locator("#submit").get_by_role("link", name="Submission").click()
    page.locator("#shape-Submission").get_by_text("wait_ms").wait_for()
    inspect(page, "api-reference")


def test_the_command_checks_and_submits_and_explains_a_refusal(run, small_site):
    printed = run("student", "sh", "-ec", TERMINAL)
    assert "Check passed: solution.py, sent to 1/lab/line" in printed
    assert re.search(r"Provisional mark +100% +Private rows decide", printed)
    submit = [*HELDOUT, "submit", "solution.py", "--site", small_site.url]
    assert "id" in json.loads(run("student", *submit, "--json", "--no-wait"))
    assert "1/lab/line   A straight line" in run("student", *submit, "--task=spam", status=1)
    assert "No task is open" in run("outsider", *submit, status=1)


def test_the_client_installs_from_the_site_and_works_alone(run, small_site, tmp_path):
    (tmp_path / "line.py").write_text("print('\\x1b[2J')\nraise ValueError('unfinished')")
    install = [sys.executable, "-m", "pip", "install", "--isolated", "--no-index", "--no-deps"]
    run(
        "student",
        *install,
        "--no-cache-dir",
        "--target=alone",
        small_site.url + reverse("api_client"),
    )
    # With -S, the checkout is off the path, and only `requests` is lent.
    path = f"PYTHONPATH=alone:{Path(requests.__file__).parents[1]}"
    command = [sys.executable, "-S", "alone/bin/heldout", "submit", "line.py"]
    printed = run("student", "env", path, *command, "--site", small_site.url)
    assert "ValueError: unfinished" in printed
    assert "This cost no attempt." in printed
    assert "\x1b" not in printed


def test_a_notebook_submits_the_model_that_it_has(run, small_site, tokens):
    failing = (
        "model = LinearRegression().fit(train.drop(columns='y'), train.y + 2)\n1 / 0\ndel model"
    )
    again = f"print('<b>')\nheldout.submit(**here, token='{tokens['classmate']}')"
    cells = ["undefined", FIRST_CELL, "%pwd", SECOND_CELL, "len(train)", failing]
    cells += ["\n\n" + again, "for _ in 'ab':\n    heldout.submit(**here)"]
    printed = run("classmate", sys.executable, "-c", KERNEL, json.dumps(cells))
    shown = json.loads(printed.splitlines()[-1])
    assert "<b>100%</b>" in shown[3]["text/html"]
    assert "Scored: notebook.ipynb" in shown[3]["text/plain"]
    assert re.search(r"Provisional mark</th><td><b>\d\d%", shown[6]["text/html"])
    assert "&lt;b&gt;" in shown[6]["text/html"]
    assert "a line of its own" in shown[7]
    number = re.search(r"submissions/(\d+)/", shown[6]["text/plain"])[1]
    with heldout.site.Site(small_site.url, tokens["classmate"], False) as site:
        assert (
            tokens["classmate"]
            not in site.send("GET", f"/courses/1/submissions/{number}/file").text
        )


def test_a_download_keeps_a_file_that_was_edited(small_site, tokens, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("starter.py").write_text("my work")
    task = f"{small_site.url}/c/1/a/lab/tasks/line/"
    heldout.download(site=task, task=task, token=tokens["student"])
    assert Path("starter.py").read_text() == "my work"
    assert "Kept your starter.py" in capsys.readouterr().err
    assert Path("train.csv").read_text().splitlines()[0].endswith(",y")


def test_the_scripts_in_the_manual_run(run):
    assert run("student", sys.executable, "-c", START + STUDENT).splitlines()[-1] == "1.0"
    printed = run("instructor", sys.executable, "-c", START + INSTRUCTOR)
    assert "'student': 'student', 'assessment': 'quiz', 'before': 1.0, 'after': 0.0" in printed
    assert {"newcomer 3.5", "student 0.0"} <= set(printed.splitlines())
