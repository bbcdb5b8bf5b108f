"""The fault drill on one deployment. faults.py runs it, with the small disk already mounted.

Students live in an event loop in a second thread. This thread brings the faults, stage by stage,
and with each lets an equal share of the submissions go.
"""

import asyncio
import json
import os
import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import faults_kinds
from faults_audit import audit
from faults_class import PATIENCE, Room
from serving import Scene, Site

from tests.journeys.site import descendants, eventually
from tests.servers import Cluster, PostgreSQL

SPARE_STUDENTS = 12  # who send the submissions that the faults aim at
AIMS = 4  # at one fault, which may come a moment after the job has finished
JOB = """SELECT j.state, j.worker, j.lease, j.tries FROM jobs_job j
JOIN grading_submission s ON s.job_id = j.id WHERE s.id = ?"""


class Job(NamedTuple):
    finished: bool
    slot: int | None  # the process that holds it
    lease: int
    tries: int


class Held(NamedTuple):
    """A submission that a fault aims at."""

    drill: Drill
    number: int

    @property
    def id(self):
        return self.drill.room.accepted[self.number]

    def job(self):
        ((state, worker, lease, tries),) = self.drill.site.rows(JOB, self.id)
        slot = int(worker.rpartition(":")[2]) if state == "running" else None
        return Job(state in ("done", "failed"), slot, lease, tries)

    def finished(self):
        eventually(lambda: self.job().finished, PATIENCE)
        return self.job()


class Drill:
    def __init__(self, site, room, disk, options):
        self.site, self.room, self.disk, self.lease = site, room, disk, options["lease"]
        self.sitters, self.rng = options["sitters"], random.Random(options["seed"])
        self.poisoned, self.sending = set(), []
        self._aimed, self._numbering = count(), threading.Lock()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def begin(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)

    def wait(self, coroutine):
        return self.begin(coroutine).result()

    def signal(self, pid, number):
        if pid in descendants(self.site.process.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, number)
                return True
        return False

    def _submit(self, student, **how):
        with self._numbering:
            number = len(self.sending)
            self.sending.append(self.begin(self.room.submit(f"sitter{student}", number, **how)))
        return number

    def send(self, seconds=0, wait=True):
        """From a student who has waited long for a turn, so that it goes to the queue's front."""
        student = 2 * self.sitters + next(self._aimed) % SPARE_STUDENTS
        number = self._submit(student, seconds=seconds)
        if wait:
            eventually(
                lambda: number in self.room.accepted or self.sending[number].done(), PATIENCE
            )
            if number not in self.room.accepted:
                self.sending[number].result()  # raises the cause
        return Held(self, number)

    def let_go(self, submissions, within):
        for _ in range(submissions):
            student = self.sitters + len(self.sending) % self.sitters  # a sitter can't submit
            self._submit(student, after=self.rng.uniform(0, within))

    def _bring(self, fault):
        began = time.monotonic()
        evidence = next(filter(None, (fault(self) for _ in range(AIMS))), None)
        evidence = evidence and evidence | {"seconds": round(time.monotonic() - began, 1)}
        print(f"{fault.__name__}: {evidence}", file=sys.stderr)
        return fault.__name__, evidence

    def run(self, stages, submissions):
        for number in range(self.sitters, 2 * self.sitters + SPARE_STUDENTS):
            self.wait(self.room.sign_in(f"sitter{number}"))
        self.wait(self.room.sign_in("sitter-instructor"))  # later the web server may be down
        seated = [self.wait(self.room.start_exam(number)) for number in range(self.sitters)]
        sitting = [self.begin(self.room.sit(*each, self.sitters)) for each in seated]
        landed = {}
        for done, stage in enumerate(stages):
            share = (submissions - len(self.sending)) // (len(stages) - done)
            self.let_go(share - AIMS, within=self.lease + 2)
            with ThreadPoolExecutor() as together:
                landed.update(together.map(self._bring, stage))
        self.let_go(submissions - len(self.sending), within=0)
        self._gather(self.sending)
        self.room.over = True
        self._gather(sitting)
        return landed

    def _gather(self, futures):
        self.room.errors.update(repr(f.exception()) for f in futures if f.exception(600))


def _workers_listen_again(site):
    with site.servers.broker.client() as redis, suppress(AssertionError):
        return eventually(lambda: not redis.llen("celery"))
    return False


def drill(options):
    began, folder = time.monotonic(), Path(options["folder"])
    disk, cluster = folder / "disk", options["deployment"] == "cluster"
    env = {"HELDOUT_DATA": str(disk / "data"), "HELDOUT_LEASE_SECONDS": str(options["lease"])}
    site = Site(folder, "--slots=2", "--processes=2", env=env, cluster=False)
    site.data = disk / "data"
    site.servers = Cluster(PostgreSQL(tables=disk / "postgresql")) if cluster else None
    with site, Scene(site, "faults_scene") as scene:
        try:
            course = scene("course", 2 * options["sitters"] + SPARE_STUDENTS)
            room = Room(site, course, options["seed"])
            site.wait_until_idle()
            running = Drill(site, room, disk, options)
            stages = faults_kinds.CLUSTER if cluster else faults_kinds.EMBEDDED
            landed = running.run(stages, options["submissions"])
            site.wait_until_idle()
            if cluster and not _workers_listen_again(site):
                room.errors["Workers deaf to Redis"] += 1
            figures = audit(site, room, running.poisoned, options["sitters"], scene("lost_files"))
        finally:
            print(f"The {options['deployment']} site's log:\n{site.output}", file=sys.stderr)
    figures["broken"] += [f"{name} did not land" for name, seen in landed.items() if not seen]
    return figures | {"faults": landed, "seconds": round(time.monotonic() - began)}


if __name__ == "__main__":
    print(json.dumps(drill(json.loads(sys.argv[1]))), flush=True)
