import argparse
import json

import pytest

from grader.commands import grade
from tests.grader.grading.samples import LINEAR, line


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "task").mkdir()
    for name, content in line().files.items():
        (tmp_path / "task" / name).write_bytes(content)
    (tmp_path / "good.py").write_text(LINEAR + "print('hello \\x1b[2J')")
    (tmp_path / "bad.py").write_text("input()")

    def command(*arguments):
        parser = argparse.ArgumentParser()
        grade.add_arguments(parser)
        return grade.run(parser.parse_args(arguments)), *capsys.readouterr()

    return command


def test_json_gives_one_line_a_file_in_order(run):
    code, out, _ = run("task", "bad.py", "good.py", "--seed", "3", "--json")
    bad, good = map(json.loads, out.splitlines())
    assert code == 0
    assert (bad["file"], bad["status"], good["status"]) == ("bad.py", "error", "scored")
    assert list(bad["metrics"]) == list(good["metrics"]) == ["train", "public", "private", "hidden"]
    assert all(scores["r2"] > 0.98 for scores in good["metrics"].values())
    assert "hello" in good["feedback"]["log"]
    assert "private" not in json.dumps(good["feedback"])


def test_text_shows_scores_and_hints_and_no_escape_codes(run):
    code, out, _ = run("task", "good.py", "bad.py")
    assert code == 0
    assert all(words in out for words in ("good.py: scored", "mark 100%", "keyboard", "hello"))
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("arguments", "cause"), [(("task", "absent.py"), "absent.py"), ((".", "good.py"), "task.toml")]
)
def test_unusable_input_exits_1_with_the_cause(run, arguments, cause):
    code, out, errors = run(*arguments)
    assert (code, out) == (1, "")
    assert cause in errors
