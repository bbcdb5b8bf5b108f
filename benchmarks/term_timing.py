"""Timing a request or a job, in this process."""

import time
from collections.abc import Callable, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import NamedTuple

from django.db import connection, transaction
from django.test import Client
from django.urls import reverse

from courseware.jobs.models import Job
from courseware.jobs.runner import drain

ENOUGH_MS = 1500  # spent on one thing, after which it is not repeated


class Cost(NamedTuple):
    ms: float
    cpu_ms: float  # of this process or of the command, so without the database server's
    slowest_ms: float
    queries: int


def once(action):
    queries = 0

    def counted(execute, *arguments):
        nonlocal queries
        queries += 1
        return execute(*arguments)

    with connection.execute_wrapper(counted):
        wall, cpu = time.perf_counter(), time.process_time()
        action()
        return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu), queries


def typical(measure, repeats):
    runs = []
    while len(runs) < repeats and sum(run[0] for run in runs) < ENOUGH_MS:
        runs.append(measure())
    walls, cpus, queries = zip(*runs, strict=True)
    times = (round(each, 1) for each in (median(walls), median(cpus), max(walls)))
    return Cost(*times, queries[-1])


def cost(action, repeats=1):
    return typical(lambda: once(action), repeats)


@contextmanager
def undone():
    """So that a change can be timed again. Its commit is not part of the time."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def expect(what, found, wanted):
    if found != wanted:
        raise RuntimeError(f"Expected {wanted} {what}, but found {found}.")


def jobs_wait():
    return Job.objects.filter(finished=None).exists()


def run_jobs():
    drain()
    if job := Job.objects.exclude(state=Job.State.DONE).first():
        raise RuntimeError(f"The job {job.kind} did not finish: {job.error}")


class Browser:
    """Sends requests through every middleware, and accepts nothing but success."""

    def __init__(self, user=None, **headers):
        self.client = Client(headers={"host": "localhost", **headers})
        if user:
            self.client.force_login(user)

    def get(self, address):
        response = self.client.get(address, follow=True)
        if response.request["PATH_INFO"] == reverse("sign_in") != address:
            raise RuntimeError(f"{address} asked to sign in.")
        return self.body(response)

    def post(self, address, form, status):
        return self.body(self.client.post(address, form), status)

    def send(self, method, address, form, status):
        if method == "GET":
            return self.body(self.client.get(address), status)
        return self.post(address, form, status)

    def body(self, response, status=200):
        body, path = response.getvalue(), response.request["PATH_INFO"]
        if response.status_code != status:
            raise RuntimeError(
                f"{path} answered {response.status_code}, not {status}: {body[:300]}"
            )
        return body


@dataclass(frozen=True)
class Visit:
    """A request for the URL of this name. With a `form` it changes something, which is undone."""

    browser: Browser
    name: str
    arguments: Sequence = ()
    form: dict | None = None
    status: int = 302  # that a change must give
    note: str = ""
    before: Callable[[], object] = lambda: None  # sets a change's scene, and is undone with it
    method: str = "POST"
    query: Callable[[], str] = str

    @property
    def label(self):
        return f"{self.method * (self.form is not None)} {self.name} {self.note}".strip()

    def measure(self):
        address = reverse(self.name, args=self.arguments)
        if self.form is None:
            return once(partial(self.browser.get, address + self.query()))
        with undone():
            self.before()
            address += self.query()
            return once(partial(self.browser.send, self.method, address, self.form, self.status))
