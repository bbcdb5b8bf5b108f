"""Follows a page from top to bottom in a folder of its own, as a reader would.

A block of `sh`, `console`, `python` or `pycon` is run as written, and any output that it shows is
compared, with `...` for whatever varies. A comment on the line above it says otherwise:

    <!-- save as PATH -->     it is a file; `add to PATH` appends
    <!-- submit to TASK -->   it is graded in the sandbox, and must earn a mark
    <!-- on a site -->        it is run against a live site, whose address stands in for ADDRESS
    <!-- tested by FILE -->   that test takes it from the page and runs it
    <!-- not run: WHY -->     it is only parsed

At the end, saved courses are validated and saved tasks are prepared. Any other saved file must have
been named by something that ran.
"""

import doctest
import json
import os
import re
import subprocess
import sys
import tomllib
from contextlib import chdir
from pathlib import Path
from unittest import mock

from grader import load_task, validate
from tests.docs import commands
from tests.docs.manual import ROOT, examples

ADDRESS = "https://heldout.example.edu"
_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
_PARSERS = {
    "console": lambda text: commands.check(commands.transcript(text)[0]),
    "json": json.loads,
    "pycon": doctest.DocTestParser().get_examples,
    "python": lambda text: compile(text, "example", "exec"),
    "sh": commands.check,
    "toml": tomllib.loads,
}


def save(example, folder):
    """Write it if it is a file, and give its path."""
    if found := re.fullmatch(r"(save as|add to) (\S+)", example.note):
        path = folder / found[2]
        before = path.read_text(encoding="utf-8") + "\n" if found[1] == "add to" else ""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(before + example.text, encoding="utf-8")
        return path
    return None


class Reader:
    """`grader` and `site` are functions, so that a page pays only for what it uses."""

    def __init__(self, folder, grader, site):
        self.folder, self.grader, self.site = folder, grader, site
        self.unused, self.names = set(), {}

    def follow(self, page):
        for example in examples(page):
            try:
                self._take(example)
            except Exception as error:
                error.add_note(f"in the example at {example}")
                raise
        self._check_saved()

    def _take(self, example):
        assert example.language, "give the block a language"
        _PARSERS.get(example.language, str)(example.text)
        if path := save(example, self.folder):
            self.unused.add(path)
            return
        match example.note.split():
            case []:
                self._run(example.language, example.text, {})
            case ["on", "a", "site"]:
                site = self.site()
                self._run(example.language, example.text.replace(ADDRESS, site.url), site.env)
            case ["submit", "to", task]:
                prepared = self.grader().prepare(load_task(self.folder / task), seed=0)
                result = self.grader().grade(prepared, "example.py", example.text.encode())
                assert result.private, result.report
                assert result.private.mark > 0
            case ["tested", "by", test]:
                reads = example.page.name in (ROOT / test).read_text(encoding="utf-8")
                assert reads, f"{test} never names {example.page.name}"
            case ["not", "run:", _, *_]:
                pass
            case _:
                raise AssertionError(f"unknown note: {example.note}")

    def _run(self, language, text, site_env):
        assert language in ("sh", "console", "python", "pycon"), "it can't be run: add a note"
        assert "https://" not in text, "it would reach another host: add a note"
        self.unused = {path for path in self.unused if path.name not in text}
        programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = {"HELDOUT_DATA": str(self.folder / "data")} | site_env | {"PATH": programs}
        with chdir(self.folder), mock.patch.dict(os.environ, env):
            if language == "python":
                exec(text, self.names)
            elif language == "pycon":
                self._doctest(text)
            else:
                self._shell(*(commands.transcript(text) if language == "console" else (text, "")))

    def _doctest(self, text):
        test = doctest.DocTestParser().get_doctest(text, self.names, "example", None, 0)
        report = []
        runner = doctest.DocTestRunner(verbose=False, optionflags=_FLAGS)
        outcome = runner.run(test, out=report.append, clear_globs=False)
        self.names = test.globs
        assert outcome.attempted
        assert not outcome.failed, "".join(report)

    def _shell(self, script, shown):
        commands.require_harmless(script)
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, done.stdout
        if shown:
            assert doctest.OutputChecker().check_output(shown, done.stdout, _FLAGS), done.stdout

    def _check_saved(self):
        for top in {self.folder / path.relative_to(self.folder).parts[0] for path in self.unused}:
            if (top / "course.toml").exists():
                verdict = validate(top, seeds=40, grader=self.grader())
                assert not (found := verdict.errors + verdict.warnings), found
            else:
                assert (top / "task.toml").exists(), f"nothing uses {top.name}"
                assert not (found := self.grader().prepare(load_task(top), 0).findings), found
