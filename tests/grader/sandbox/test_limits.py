"""Every flood here ends by itself, should its limit fail."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from grader.contract import Limits
from grader.sandbox import Reason, SandboxFailure, Stopped, Walls, scratch
from tests.grader.sandbox.driving import ask, eventually, family, new_sandbox, run, running, stop_of

SPIN = "import time\nwhile time.process_time() < {}: pass"
SMALL_DISK = Limits(disk_mb=2)
RAW_MAP = """
import ctypes
libc = ctypes.CDLL(None)
libc.mmap.argtypes = [ctypes.c_size_t] * 6
for number in range(8):
    with open(f"f{number}", "w+b") as file:
        file.write(bytes(900_000))
        file.flush()
        libc.mmap(0, 4096, 1, 1, file.fileno(), 0)
        os.unlink(file.name)
"""
MOVING = """
import threading, time
os.mkdir("a")
folder = os.open("a", os.O_RDONLY)
def move():
    while True:
        os.rename("a", "b")
        os.rename("b", "a")
threading.Thread(target=move, daemon=True).start()
for number in range(8):
    descriptor = os.open(f"f{number}", os.O_CREAT | os.O_WRONLY, dir_fd=folder)
    os.write(descriptor, bytes(900_000))
    os.close(descriptor)
"""
DISK_FLOODS = {
    "one file": "open('f', 'wb', buffering=0).write(bytes(8 << 20))",
    "many files": "for n in range(8): open(f'f{n}', 'wb').write(bytes(900_000))",
    "empty files": "for n in range(3000): open(f'f{n}', 'wb').close()",
    "deep folders": "for n in range(3000): os.mkdir('deep'); os.chdir('deep')",
    "deleted files": "import tempfile\nkept = [tempfile.TemporaryFile() for _ in range(8)]\n"
    "for file in kept: file.write(bytes(900_000))",
    "mapped files": RAW_MAP,
    "moving files": MOVING,
}


def test_cpu_time_is_the_time_limit(sandbox):
    with sandbox.fork("guest:serve", Limits(seconds=0.2)) as child:
        with pytest.raises(Stopped) as caught:
            ask(child, SPIN.format(10))
        assert caught.value.reason is Reason.TIMEOUT
        assert child.cpu_seconds >= 0.2


def test_cpu_time_is_measured_outside(usual):
    with usual.fork("guest:serve", Limits()) as child:
        code = "import time\nstart = time.process_time()\n" + SPIN.format("start + 0.1")
        ask(child, code + "\ntime.process_time = lambda: 0")
    assert child.cpu_seconds >= 0.1


def test_waiting_is_not_charged_as_cpu_time(usual):
    assert run(usual, "import time; time.sleep(0.4); result = 1", Limits(seconds=0.2)) == 1


def test_a_wall_clock_ends_a_run_that_neither_reads_nor_works(usual):
    with usual.fork("guest:serve", Limits(seconds=0.1)) as child:
        child.send(b"import time; time.sleep(60)")
        with pytest.raises(Stopped) as caught:
            child.send(bytes(4 << 20))
    assert caught.value.reason is Reason.TIMEOUT


@pytest.mark.slow
def test_the_owners_own_delay_is_not_charged(usual):
    with usual.fork("guest:serve", Limits(seconds=0.1)) as child:
        time.sleep(2.5)
        assert ask(child, "result = 1") == 1


@pytest.mark.slow
def test_queueing_on_a_busy_host_is_not_charged():
    """With a twenty-first of one processor, 0.3 s of work outlasts the wall clock of 3.2 s."""
    processor = {min(os.sched_getaffinity(0))}
    hog = [sys.executable, "-S", "-c", SPIN.format(1)]
    with ExitStack() as stack:
        sandbox = stack.enter_context(new_sandbox(walls=Walls.LANDLOCK))
        child = stack.enter_context(sandbox.fork("guest:serve", Limits(seconds=0.4)))
        os.sched_setaffinity(ask(child, "result = os.getpid()"), processor)
        for _ in range(20):
            process = stack.enter_context(subprocess.Popen(hog, start_new_session=True))
            stack.callback(process.kill)
            os.sched_setaffinity(process.pid, processor)
        assert ask(child, SPIN.format(0.3) + "\nresult = 'finished'") == "finished"


def test_memory_just_under_the_limit_is_allowed(sandbox):
    assert run(sandbox, "result = len(b'x' * (56 << 20))", Limits(memory_mb=64)) == 56 << 20


def test_a_peak_over_the_limit_counts_even_once_freed(sandbox):
    stop = stop_of(sandbox, "len(b'x' * (72 << 20))", Limits(memory_mb=64))
    assert stop.reason is Reason.MEMORY


def test_a_huge_request_raises_memory_error(usual):
    code = "try: bytes(4 << 30)\nexcept MemoryError: result = 'refused'"
    assert run(usual, code, Limits(memory_mb=64)) == "refused"


@pytest.mark.parametrize("flood", DISK_FLOODS)
def test_a_disk_flood_is_stopped(sandbox, flood):
    code = f"try: exec({DISK_FLOODS[flood]!r})\nfinally: import time; time.sleep(10)"
    assert stop_of(sandbox, code, SMALL_DISK).reason is Reason.DISK


def test_space_given_back_can_be_used_again(sandbox):
    code = """
        import mmap, tempfile, time
        for _ in range(10):
            with tempfile.TemporaryFile(buffering=0) as file:
                file.write(bytes(1 << 20))
                with mmap.mmap(file.fileno(), 0):
                    time.sleep(0.03)
        result = "done"
    """
    assert run(sandbox, code, SMALL_DISK) == "done"


def test_limits_hold_while_the_owner_is_busy_elsewhere():
    sandbox = new_sandbox(walls=Walls.LANDLOCK)
    with sandbox, sandbox.fork("guest:serve", SMALL_DISK) as child:
        pid = ask(child, "result = os.getpid()")
        assert pid in family(sandbox.pid)
        child.send(DISK_FLOODS["many files"].encode())
        assert eventually(lambda: not running(pid))
        with pytest.raises(Stopped, match="disk"):
            child.receive(100)


def test_a_thread_flood_is_stopped(sandbox):
    code = """
        import threading, time
        for _ in range(200):
            threading.Thread(target=time.sleep, args=[10], daemon=True).start()
    """
    assert stop_of(sandbox, code).reason is Reason.THREADS


def test_a_thread_cannot_outlive_the_main_one_unmetered(sandbox):
    code = """
        import ctypes, threading, time
        threading.Thread(target=lambda: (time.sleep(10), channel.send(b"1"))).start()
        ctypes.CDLL(None).syscall({"x86_64": 60, "aarch64": 93}[os.uname().machine], 0)
    """
    assert stop_of(sandbox, code).reason in (Reason.KILLED, Reason.EXITED)


def test_an_output_flood_is_stopped(usual):
    assert stop_of(usual, "for _ in range(64): print('x' * 2**20)").reason is Reason.OUTPUT


def test_no_run_starts_below_the_reserve_of_free_space(monkeypatch):
    with new_sandbox(walls=Walls.LANDLOCK) as sandbox:
        sandbox.check()
        monkeypatch.setattr(scratch, "RESERVE_BYTES", 1 << 60)
        with pytest.raises(SandboxFailure, match="free temporary space"):
            run(sandbox, "")
