import random
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.contract import Limits
from grader.sandbox import Reason, SandboxFailure, Stopped
from tests.grader.sandbox.driving import ROOMY, ask, run, stop_of


@pytest.mark.parametrize("size", [0, 1, 65_536, 5_000_001])
def test_a_message_comes_back_whole(usual, size):
    message = random.Random(size).randbytes(size)
    with usual.fork("guest:echo", ROOMY) as child:
        child.send(message)
        assert child.receive(size) == message


def test_a_message_over_its_cap_stops_the_run_for_good(usual):
    with usual.fork("guest:echo", ROOMY) as child:
        child.send(bytes(17))
        for _ in range(2):
            with pytest.raises(Stopped):
                child.receive(16)


def test_an_endless_announced_length_is_refused_at_once(usual):
    code = "channel._outgoing.write(b'\\xff' * 8); channel._outgoing.flush()"
    assert stop_of(usual, code).reason is Reason.PROTOCOL


def test_closing_the_channel_and_lingering_breaks_the_protocol(usual):
    code = "import time; channel._outgoing.close(); time.sleep(20)"
    assert stop_of(usual, code).reason is Reason.PROTOCOL


def test_last_words_can_be_read_after_a_send_finds_the_run_ended(usual):
    with usual.fork("guest:serve", ROOMY) as child:
        child.send(b"channel.send(b'goodbye'); os._exit(0)")
        with pytest.raises(Stopped):
            child.send(bytes(3 << 20))
        assert child.receive(10) == b"goodbye"


@pytest.mark.parametrize(
    ("code", "exit_code"), [("os._exit(0)", 0), ("sys.exit(7)", 7), ("sys.exit()", 0), ("1/0", 1)]
)
def test_an_exit_gives_its_code(sandbox, code, exit_code):
    stop = stop_of(sandbox, code)
    assert (stop.reason, stop.exit_code, stop.signal) == (Reason.EXITED, exit_code, None)


@pytest.mark.parametrize(
    ("code", "number"),
    [
        ("os.abort()", signal.SIGABRT),
        ("import ctypes; ctypes.string_at(0)", signal.SIGSEGV),
        ("os.kill(os.getpid(), 9)", signal.SIGKILL),
    ],
)
def test_a_fatal_signal_gives_its_number(sandbox, code, number):
    stop = stop_of(sandbox, code)
    assert (stop.reason, stop.exit_code, stop.signal) == (Reason.KILLED, None, number)


def test_output_is_kept_up_to_the_cut_and_no_further(usual):
    with usual.fork("guest:serve", ROOMY) as child:
        ask(child, "print('one'); print('two', file=sys.stderr); os.write(1, b'\\xff\\0')")
        assert child.cut_output() == "one\ntwo\n\ufffd\ufffd"
        ask(child, "print('secret' * 100_000)")
        assert child.cut_output() == "one\ntwo\n\ufffd\ufffd"


def test_long_output_keeps_its_start_and_its_end(usual):
    with usual.fork("guest:serve", ROOMY) as child:
        ask(child, "sys.stdout.write('a' * 32_768 + 'b' * 100_000 + 'c' * 32_768)")
        gap = "\n[100,000 bytes of output left out]\n"
        assert child.cut_output() == "a" * 32_768 + gap + "c" * 32_768


def test_output_can_be_read_after_a_stop(usual):
    with usual.fork("guest:serve", ROOMY) as child, pytest.raises(Stopped):
        ask(child, "raise KeyError('price')")
    assert child.cut_output().endswith("KeyError: 'price'\n")


def test_standard_input_is_empty(usual):
    assert run(usual, "result = sys.stdin.read()") == ""


def test_files_wait_in_the_scratch_folder_free_of_charge(sandbox):
    files = {"train.csv": bytes(5 << 20), "notes.txt": b"hello"}
    code = """
        open("mine", "wb").write(bytes(900_000))
        result = sorted(os.listdir()), os.path.getsize("train.csv"), open("notes.txt").read()
    """
    found = run(sandbox, code, Limits(disk_mb=1), files)
    assert found == [["mine", "notes.txt", "train.csv"], 5 << 20, "hello"]


@pytest.mark.parametrize("name", ["../escape", "/absolute", "..", ""])
def test_a_file_needs_a_plain_name(usual, name):
    with pytest.raises(ValueError, match="plain name"):
        run(usual, "", files={name: b""})


def test_a_missing_function_is_our_failure(usual):
    with pytest.raises(SandboxFailure, match="absent"), usual.fork("guest:absent", ROOMY):
        pass


def test_confined_code_cannot_forge_our_failure(sandbox):
    code = """
        for descriptor in range(3, 256):
            try:
                os.write(descriptor, b'{"failed": "forged", "unavailable": "forged"}')
            except OSError:
                pass
        os._exit(1)
    """
    assert stop_of(sandbox, code).reason in (Reason.PROTOCOL, Reason.EXITED)


def test_threads_can_share_a_sandbox(sandbox):
    def work(number):
        return run(sandbox, "result = open('n').read()", files={"n": b"%d" % number})

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(12))) == [str(number) for number in range(12)]
