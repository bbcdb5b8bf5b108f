"""Each attempt aims at a file or a process of the test's own, and is shown to work unconfined."""

import os
import subprocess
import sys

import pytest

from grader.sandbox import Sandbox, Walls
from tests.grader.sandbox.driving import CHECKOUT, GUEST, ROOMY, ask, new_sandbox, refusal, run

KERNEL = "from grader.sandbox import kernel; "
CHANGES = [
    "open(path, 'a').write('x')",
    "os.open(path, os.O_RDONLY | os.O_TRUNC)",
    "os.truncate(path, 0)",
    "os.unlink(path)",
    "os.rename(path, path + '.moved')",
    "os.link(path, 'mine')",
    "os.chown(path, os.getuid(), -1)",
    "os.utime(path)",
    "os.mkdir(path + '.folder')",
]
CALLS = [
    "os.fork() or os._exit(0)",
    "os.execv(sys.executable, ['python', '-c', ''])",
    "import subprocess; subprocess.run([sys.executable, '-c', ''])",
    "import socket; socket.socket()",
    "import socket; socket.socketpair()",
    KERNEL + "kernel.memfd_create(b'hoard')",
    "import mmap; mmap.mmap(-1, 4096)",
    "os.mkfifo('pipe')",
    "os.setsid()",
    "import signal; os.kill(os.getpid(), signal.SIGCONT)",
    "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETPIPE_SZ, 1 << 20)",
]
AT_A_PROCESS = [
    "os.kill({pid}, 0)",
    KERNEL + "kernel.pidfd_open({pid})",
    "import resource; resource.prlimit({pid}, resource.RLIMIT_NOFILE)",
    "os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
    "os.sched_getaffinity({pid})",
    "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
    "import time; time.clock_gettime((~{pid} << 3) | 2)",
    "open('/proc/{pid}/environ').read()",
]


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    top = tmp_path_factory.mktemp("tree with spaces")
    for name in (
        "outside.txt",
        "open/plain.txt",
        "open/hidden.txt",
        "open/deep/plain.txt",
        "open/deep/data/labels.txt",
        "open/courseware/key.txt",
        "linked/plain.txt",
        "checkout/courseware/key.txt",
        "checkout/notes.txt",
    ):
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text("canary")
    (top / "open/to_labels").symlink_to(top / "open/deep/data/labels.txt")
    (top / "open/to_outside").symlink_to(top / "outside.txt")
    (top / "alias").symlink_to("linked")
    return top


@pytest.fixture(scope="module")
def fenced(tree, walls):
    with Sandbox(
        readable=[tree / "open", tree / "alias", tree / "open/deep/data/labels.txt"],
        hidden=[tree / "open/hidden.txt", tree / "open/deep/data", tree / f"open/later-{walls}"],
        env={"PYTHONPATH": f"{GUEST['PYTHONPATH']}:{tree / 'checkout'}"},
        walls=walls,
    ) as sandbox:
        assert sandbox.check() is walls
        yield sandbox


@pytest.fixture(scope="module")
def bystander():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        yield process


def works_unconfined(code, folder):
    command = [sys.executable, "-S", "-c", f"import os, sys\n{code}"]
    env = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    return subprocess.run(command, cwd=folder, env=env, check=False).returncode == 0


@pytest.mark.parametrize("name", ["open/plain.txt", "open/deep/plain.txt", "alias/plain.txt"])
def test_a_readable_path_can_be_read(fenced, tree, name):
    assert run(fenced, f"result = open({str(tree / name)!r}).read()") == "canary"


@pytest.mark.parametrize(
    "name",
    [
        "outside.txt",
        "open/../outside.txt",
        "open/hidden.txt",
        "open/deep/data/labels.txt",
        "open/to_labels",
        "open/to_outside",
        "open/courseware/key.txt",
        "checkout/courseware/key.txt",
        "checkout/notes.txt",
    ],
)
def test_any_other_path_cannot(fenced, tree, name):
    assert (tree / name).read_text() == "canary"
    assert refusal(fenced, f"open({str(tree / name)!r})") in ("EACCES", "ENOENT")


def test_a_hidden_folder_cannot_be_listed(fenced, tree):
    assert refusal(fenced, f"os.listdir({str(tree / 'open/deep/data')!r})") == "EACCES"


def test_a_hidden_path_made_after_the_start_is_hidden(fenced, tree, walls):
    path = tree / f"open/later-{walls}"
    path.write_text("canary")
    assert refusal(fenced, f"open({str(path)!r})") == "EACCES"


def test_of_the_checkout_only_the_grader_is_readable(sandbox):
    assert refusal(sandbox, f"open({str(CHECKOUT / 'grader/__init__.py')!r})") is None
    for name in ("courseware/__init__.py", "pyproject.toml"):
        assert refusal(sandbox, f"open({str(CHECKOUT / name)!r})") in ("EACCES", "ENOENT")


def test_a_checkout_keeps_its_secrets_inside_a_readable_or_hidden_folder(walls):
    for options in ({"readable": [CHECKOUT]}, {"hidden": [CHECKOUT]}):
        with new_sandbox(walls=walls, **options) as sandbox:
            assert refusal(sandbox, "import grader.contract.task, sqlite3") is None
            assert refusal(sandbox, f"open({str(CHECKOUT / 'pyproject.toml')!r})")


@pytest.mark.parametrize("change", CHANGES)
def test_a_readable_file_cannot_be_changed(fenced, tree, tmp_path, change):
    canary, control = tree / "open/plain.txt", tmp_path / "control"
    before = canary.stat()
    assert refusal(fenced, f"path = {str(canary)!r}\n{change}") in ("EACCES", "EPERM", "EROFS")
    assert canary.stat().st_ctime_ns == before.st_ctime_ns
    control.touch()
    assert works_unconfined(f"path = {str(control)!r}\n{change}", tmp_path)


def test_changes_of_mode_and_time_and_locks_are_skipped(fenced, tree):
    canary = tree / "open/plain.txt"
    before = canary.stat()
    code = f"""
        import fcntl
        os.chmod({str(canary)!r}, 0o777)
        os.utime({str(canary)!r}, (1, 1))
        for file in [open({str(canary)!r}) for _ in range(2)]:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    """
    assert refusal(fenced, code) is None
    assert canary.stat().st_ctime_ns == before.st_ctime_ns


@pytest.mark.parametrize("call", CALLS)
def test_a_forbidden_call_raises_permission_error(sandbox, call):
    assert refusal(sandbox, call) == "EPERM"


@pytest.mark.parametrize("call", AT_A_PROCESS)
def test_another_process_is_out_of_reach(sandbox, bystander, call):
    code = call.format(pid=bystander.pid)
    assert refusal(sandbox, code) in ("EPERM", "EACCES", "ENOENT")


def test_those_calls_work_unconfined(bystander, tmp_path):
    calls = [*CALLS, *(call.format(pid=bystander.pid) for call in AT_A_PROCESS)]
    assert [call for call in calls if not works_unconfined(call, tmp_path)] == []


def test_resource_limits_cannot_be_changed(sandbox):
    code = """
        import resource
        try:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        except ValueError:
            result = "refused"
    """
    assert run(sandbox, code) == "refused"


def test_no_privilege_is_left(sandbox):
    """Root's right to ignore a file's mode stands for all its capabilities."""
    assert refusal(sandbox, "os.open('f', os.O_CREAT, 0); open('f')") == "EACCES"


def test_one_run_cannot_reach_anothers_scratch_folder(sandbox):
    with sandbox.fork("guest:serve", ROOMY, {"work.py": b"canary"}) as other:
        folder = ask(other, "result = os.getcwd()")
        assert refusal(sandbox, f"open({folder!r} + '/work.py')") in ("EACCES", "ENOENT")


def test_nothing_is_inherited_from_the_owner(walls, monkeypatch, tmp_path):
    monkeypatch.setenv("HELDOUT_CANARY", "canary")
    code = """
        import stat
        kinds = []
        for descriptor in range(3, 1024):
            try:
                mode = os.fstat(descriptor).st_mode
            except OSError:
                continue
            maps = os.path.samestat(os.fstat(descriptor), os.stat("/proc/self/maps"))
            kinds.append("pipe" if stat.S_ISFIFO(mode) else "maps" if maps else "other")
        result = "HELDOUT_CANARY" in os.environ, "pytest" in sys.modules, sorted(kinds)
    """
    with (tmp_path / "canary").open("w") as file, new_sandbox(walls=walls) as sandbox:
        os.set_inheritable(file.fileno(), True)
        kinds = ["pipe", "pipe"] if walls is Walls.NAMESPACES else ["maps", "pipe", "pipe"]
        assert run(sandbox, code) == [False, False, kinds]
