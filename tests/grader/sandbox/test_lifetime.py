import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from grader.sandbox import SandboxFailure, Stopped, Walls
from tests.grader.sandbox.driving import (
    CHECKOUT,
    ROOMY,
    ask,
    eventually,
    family,
    new_sandbox,
    run,
    running,
)

OWNER = """
import sys, time
from tests.grader.sandbox.driving import ROOMY, ask, new_sandbox
with new_sandbox(walls=sys.argv[1]) as sandbox, sandbox.fork("guest:serve", ROOMY) as child:
    ask(child, "open('left', 'w').close()")
    child.send(b"import time; time.sleep(60)")
    print(sandbox.pid, flush=True)
    time.sleep(60)
"""


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def test_no_state_passes_from_one_run_to_the_next(sandbox):
    run(sandbox, "sys.left = os.environ['LEFT'] = '1'; open('left', 'w').close()")
    code = "result = hasattr(sys, 'left'), 'LEFT' in os.environ, os.listdir()"
    assert run(sandbox, code) == [False, False, []]


def test_hashes_are_the_same_in_every_sandbox(usual):
    with new_sandbox() as other:
        assert run(other, "result = hash('a')") == run(usual, "result = hash('a')")


def test_each_fork_rehearses_once():
    with new_sandbox(rehearse="guest:rehearse") as sandbox:
        for _ in range(2):
            assert run(sandbox, "import guest; result = guest.REHEARSED == [os.getpid()]")


def test_only_a_fork_that_is_ordered_in_a_hurry_does_not_rehearse():
    code = "import guest; result = len(guest.REHEARSED)"
    with new_sandbox(rehearse="guest:rehearse") as sandbox:
        with sandbox.hurried():
            assert run(sandbox, code) == 0
        assert [run(sandbox, code) for _ in range(2)] == [0, 1]  # each run orders the next's fork


def test_closing_leaves_no_process_and_no_file(walls, temporary):
    with new_sandbox(walls=walls) as sandbox:
        with suppress(Stopped):  # an owner that cannot look into a folder counts it as full
            run(sandbox, "os.makedirs('a/b'); os.mkdir('a/b/closed', 0)")
        processes = family(sandbox.pid)
    assert eventually(lambda: not any(map(running, processes)))
    assert list(temporary.iterdir()) == []


def test_everything_ends_with_a_killed_owner(walls, tmp_path):
    command, env = [sys.executable, "-c", OWNER, walls], os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, cwd=CHECKOUT, env=env, stdout=subprocess.PIPE) as owner:
        processes = family(int(owner.stdout.readline()))
        owner.kill()
    assert len(processes) >= 3
    assert eventually(lambda: not any(map(running, processes)))
    assert list(tmp_path.iterdir()) == []


def test_the_sandbox_outlives_the_thread_that_started_it():
    with new_sandbox() as sandbox:
        thread = threading.Thread(target=sandbox.check)
        thread.start()
        thread.join()
        pid = sandbox.pid
        assert run(sandbox, "result = 1") == 1
        assert sandbox.pid == pid


@pytest.mark.parametrize("generation", [0, 1], ids=["keeper", "parent"])
def test_a_death_above_the_run_is_our_failure_and_the_next_run_works(walls, generation):
    with new_sandbox(walls=walls) as sandbox:
        with sandbox.fork("guest:serve", ROOMY) as child:
            os.kill(family(sandbox.pid)[generation], signal.SIGKILL)
            with pytest.raises(SandboxFailure):
                ask(child, "import time; time.sleep(20)")
        assert run(sandbox, "result = 1") == 1


@pytest.mark.parametrize("generation", [0, 1, 2], ids=["keeper", "parent", "spare"])
def test_a_death_while_idle_costs_no_run(generation):
    with new_sandbox() as sandbox:

        def idle():
            found = family(sandbox.pid)
            return len(found) == 3 and all(map(running, found)) and found

        run(sandbox, "")
        victim = eventually(idle)[generation]
        os.kill(victim, signal.SIGKILL)
        assert eventually(lambda: not running(victim))
        assert run(sandbox, "result = 1") == 1


def test_a_daemonic_fork_of_the_owner_gets_a_parent_of_its_own(usual):
    def work():
        with usual:
            sys.exit(run(usual, "result = 42") if usual.check() and usual.pid != pid else 1)

    usual.check()
    pid = usual.pid
    worker = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    worker.start()
    worker.join()
    assert worker.exitcode == 42
    assert (run(usual, "result = 1"), usual.pid) == (1, pid)


@pytest.mark.parametrize(("warm", "cause"), [("fail", "no such library"), ("crash", "last words")])
def test_a_failure_to_warm_is_raised_at_first_use_with_its_cause(warm, cause):
    with new_sandbox(warm=f"guest:{warm}") as sandbox:
        sandbox.start()
        with pytest.raises(SandboxFailure, match=cause):
            run(sandbox, "")


@pytest.mark.parametrize(
    ("walls", "runs"),
    [*((walls, 30) for walls in Walls), pytest.param(Walls.BOTH, 2000, marks=pytest.mark.slow)],
)
def test_many_runs_leak_nothing(walls, temporary, runs):
    def held():
        """Descriptors of the owner and the parent, mounts, files, then the parent's kilobytes."""
        assert eventually(lambda: len(processes := family(sandbox.pid)) == 3 and settled(processes))
        parent = Path(f"/proc/{family(sandbox.pid)[1]}")
        return (
            len(list(Path("/proc/self/fd").iterdir())),
            len(list((parent / "fd").iterdir())),
            (parent / "mountinfo").read_text().count("\n"),
            len(list(temporary.rglob("*"))),
            int((parent / "status").read_text().partition("RssAnon:")[2].split()[0]),
        )

    def settled(processes):
        watching = any(thread.name == "sandbox-watcher" for thread in threading.enumerate())
        try:
            stats = [Path(f"/proc/{pid}/stat").read_text() for pid in processes]
        except FileNotFoundError, ProcessLookupError:  # the last run's fork was still being reaped
            return False
        return not watching and {stat.rpartition(") ")[2][0] for stat in stats} == {"S"}

    with new_sandbox(walls=walls) as sandbox:
        run(sandbox, "")
        *before, memory_before = held()
        for _ in range(runs):
            run(sandbox, "open('f', 'w').write('x')", files={"train.csv": b"a"})
        assert eventually(lambda: list(held()[:-1]) == before)
        assert held()[-1] < memory_before + 512
