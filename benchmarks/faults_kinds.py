"""The faults. Each returns what shows that it landed, or nothing if it came too late to matter.

Only processes that descend from the drill's own site are signalled, and only its tmpfs is filled.
"""

import errno
import os
import signal
import sqlite3
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from faults_class import PATIENCE
from faults_task import THREADS

from tests.journeys.site import descendants, eventually, is_alive

FULL, NO_DATABASE = "The server's disk is full", "The database is not answering"
NO_STORE = "The file store is not answering"
TRIES = 4  # the next slot to hold the job must only set it aside


def _status(pid, field):
    with suppress(OSError):
        return int(Path(f"/proc/{pid}/status").read_text().partition(f"\n{field}:")[2].split()[0])
    return None


def _children(pid):
    return [each for each in descendants(pid) if _status(each, "PPid") == pid]


def _running(drill):
    """Sends a slow submission. Gives it, its slot, and its process once its code has begun."""
    held = drill.send(seconds=1)

    def look():
        job = held.job()
        inside = descendants(job.slot) if job.slot else []
        run = next((pid for pid in inside if _status(pid, "Threads") == THREADS), None)
        return (held, job.slot, run) if run or job.finished else None

    return eventually(look, PATIENCE)


def _graded_again(held, **more):
    job = held.finished()
    return {"runs": job.lease, "tries_used": job.tries} | more if job.lease > 1 else None


def _graded_for_free(held, **more):
    job = held.finished()
    return _graded_again(held, **more) if job.lease > job.tries else None


def _served(drill):
    """Waits for an answer to be saved and a new submission to be graded."""
    before = len(drill.room.acknowledged)
    drill.send().finished()
    eventually(lambda: len(drill.room.acknowledged) > before)
    return {"answers_saved_meanwhile": len(drill.room.acknowledged) - before}


@contextmanager
def _refusals(drill, cause):
    """Gives a function that counts the 503s which have named this cause since."""
    before = drill.room.unavailable.copy()
    yield lambda what: drill.room.unavailable[what, cause] - before[what, cause]


def kill_slot(drill):
    held, slot, _ = _running(drill)
    return drill.signal(slot, signal.SIGKILL) and _graded_again(held)


def kill_worker(drill):
    held, _, _ = _running(drill)
    drill.signal(eventually(lambda: drill.site.service("worker")), signal.SIGKILL)
    return _graded_again(held)


def kill_warm_parent(drill):
    held, slot, run = _running(drill)
    parents = [pid for keeper in _children(slot) for pid in _children(keeper)] if run else []
    killed = sum(drill.signal(parent, signal.SIGKILL) for parent in parents)
    return _graded_again(held) if killed else None


def kill_web(drill):
    before, web = drill.room.dropped, eventually(lambda: drill.site.service("web"))
    for pid in [*descendants(web), web]:
        drill.signal(pid, signal.SIGKILL)
    eventually(lambda: not is_alive(web))
    _served(drill)
    dropped = drill.room.dropped - before
    return {"requests_dropped": dropped} if dropped else None


def _holds_the_write_lock(site):
    if site.servers:
        return False  # PostgreSQL ends a frozen transaction by itself
    with closing(sqlite3.connect(site.data / "heldout.sqlite3", timeout=2)) as database:
        with suppress(sqlite3.OperationalError):
            database.execute("BEGIN IMMEDIATE")
        return not database.in_transaction


def freeze_slot(drill):
    """It thaws only after another slot has taken its job and finished it."""
    held, slot, _ = _running(drill)
    if not drill.signal(slot, signal.SIGSTOP):
        return None
    try:
        return None if _holds_the_write_lock(drill.site) else _graded_again(held)
    finally:
        drill.signal(slot, signal.SIGCONT)


def poison(drill):
    """One submission's slot dies whenever it holds it."""
    held, killed = drill.send(seconds=60), set()
    drill.poisoned.add(held.number)

    def kill_its_slot():
        job = held.job()
        if job.slot and job.lease not in killed and job.tries <= TRIES:
            killed.add(job.lease)
            drill.signal(job.slot, signal.SIGKILL)
        return job.finished

    eventually(kill_its_slot, PATIENCE)
    page = drill.wait(drill.room.page("sitter-instructor", f"/teach/{drill.room.course}/"))
    told = "could not be graded" in page and f"/submissions/{held.id}/" in page
    return {"slots_killed": len(killed), "instructor_told": told} if killed and told else None


def _fill(filler):
    try:
        while True:
            filler.write(bytes(1 << 20))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise


def fill_disk(drill):
    """It holds the data folder, and on the cluster PostgreSQL's tables."""
    assert os.path.ismount(drill.disk), "only the drill's own tmpfs is ever filled"
    held, _, _ = _running(drill)
    path = drill.disk / "filler"
    with path.open("wb", buffering=0) as filler, _refusals(drill, FULL) as refused:
        try:
            _fill(filler)
            drill.send(wait=False)
            until = time.monotonic() + drill.lease + 1
            eventually(lambda: _fill(filler) or (refused("save") and time.monotonic() > until))
        finally:
            path.unlink()
    _served(drill)
    job = held.finished()
    refusals = {"saves_refused": refused("save"), "submissions_refused": refused("submit")}
    return refusals | {"runs": job.lease, "tries_used": job.tries}


def stop_redis(drill):
    """Meanwhile every slot is killed too, so the worker must start without it."""
    drill.site.servers.broker.stop()
    try:
        for slot in _children(eventually(lambda: drill.site.service("worker"))):
            drill.signal(slot, signal.SIGKILL)
        return _served(drill)
    finally:
        drill.site.servers.broker.start()


def freeze_redis(drill):
    server = drill.site.servers.broker.process
    server.send_signal(signal.SIGSTOP)
    try:
        return _served(drill)
    finally:
        server.send_signal(signal.SIGCONT)


def flush_redis(drill):
    """While the worker is paused, so that there are messages to lose."""
    worker = eventually(lambda: drill.site.service("worker"))
    with drill.site.servers.broker.client() as redis:
        drill.signal(worker, signal.SIGSTOP)
        try:
            drill.send()  # the worker may already have asked for this one's message
            held = drill.send()
            with suppress(AssertionError):
                eventually(lambda: redis.llen("celery"), 3)
            lost, _ = redis.pipeline().llen("celery").flushall().execute()
        finally:
            drill.signal(worker, signal.SIGCONT)
    held.finished()
    return {"messages_lost": lost} if lost else None


def _outage(drill, server, cause, of):
    held, _, run = _running(drill)
    with _refusals(drill, cause) as refused:
        server.stop()
        lapsed = time.monotonic() + drill.lease  # it lasts at least as long as any lease
        try:
            drill.send(wait=False)
            eventually(lambda: refused(of) and not (run and is_alive(run)))
            time.sleep(max(0, lapsed - time.monotonic()))
        finally:
            server.start()
    _served(drill)
    return _graded_for_free(held, requests_refused=refused(of))


def restart_postgresql(drill):
    return _outage(drill, drill.site.servers.database, NO_DATABASE, "save")


def stop_s3(drill):
    return _outage(drill, drill.site.servers.store, NO_STORE, "submit")


# The faults of one stage come together.
_BOTH = [[kill_warm_parent], [kill_worker], [poison, kill_web], [fill_disk]]
EMBEDDED = [*_BOTH, [freeze_slot], [kill_slot]]
CLUSTER = [
    *_BOTH,
    [freeze_slot, freeze_redis],
    [kill_slot],
    [flush_redis],
    [stop_redis],
    [restart_postgresql],
    [stop_s3],
]
