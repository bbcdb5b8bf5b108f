"""Hosts that lack a wall are played by a process that has barred those calls to itself."""

import subprocess
import sys
import tempfile

import pytest

from grader.sandbox import Sandbox, Unavailable, selftest
from tests.grader.sandbox.driving import CHECKOUT, ROOMY, new_sandbox, run

HOST = """
import errno, sys
import pyseccomp
from grader.sandbox import Sandbox, Unavailable

rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for name in sys.argv[2:]:
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS if "landlock" in name else errno.EPERM), name)
rules.load()
try:
    print(Sandbox(walls=sys.argv[1] or None).check())
except Unavailable as error:
    print("unavailable:", error.reason)
"""
OTHER_SYSTEM = """
import sys
for name in ("fcntl", "resource", "termios", "py_landlock", "pyseccomp", "numpy", "ctypes"):
    sys.modules[name] = None
import grader.sandbox
sys.platform = "win32"
with grader.sandbox.Sandbox() as sandbox:
    sandbox.start()
    try:
        sandbox.check()
    except grader.sandbox.Unavailable as error:
        print(error)
"""
LANDLOCK = "landlock_create_ruleset"


def python(*arguments):
    return subprocess.check_output([sys.executable, "-c", *arguments], cwd=CHECKOUT, text=True)


@pytest.mark.parametrize(
    ("barred", "walls"),
    [
        ([], "both"),
        ([LANDLOCK], "namespaces"),
        (["unshare"], "landlock"),
        (["mount"], "landlock"),
        (["pivot_root"], "landlock"),
    ],
)
def test_every_wall_that_the_host_offers_is_used(barred, walls):
    assert python(HOST, "", *barred).strip() == walls


def test_with_no_wall_it_refuses_and_says_why_and_how_to_mend_it():
    said = python(HOST, "", LANDLOCK, "unshare")
    assert said.startswith("unavailable:")
    for part in ("Landlock: ", "User namespaces: Operation not permitted", "Linux 5.13"):
        assert part in said


def test_a_wall_that_was_asked_for_is_never_dropped():
    assert python(HOST, "both", "unshare").startswith("unavailable:")


def test_without_seccomp_it_refuses():
    assert python(HOST, "", "prctl").startswith("unavailable:")


@pytest.mark.parametrize("walls", ["none", "", [], False])
def test_no_value_turns_the_walls_off(walls):
    with pytest.raises(ValueError, match="not a valid Walls"):
        Sandbox(walls=walls)


def test_another_system_can_import_the_package_and_is_told_to_use_linux():
    assert "only be confined on Linux" in python(OTHER_SYSTEM)


def test_the_self_test_fails_when_its_canary_can_be_read(tmp_path):
    sandbox = new_sandbox(readable=[tmp_path])
    with sandbox, pytest.raises(Unavailable, match="could read a private file"):
        selftest.prove(sandbox.fork(selftest.ENTRY, ROOMY), tmp_path / "canary")


def test_it_refuses_to_keep_scratch_folders_where_runs_can_read(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with new_sandbox(readable=[tmp_path]) as sandbox, pytest.raises(Unavailable, match="TMPDIR"):
        run(sandbox, "")
