"""Timing a request or a job, in this process."""

import time
from statistics import median
from typing import NamedTuple

from django.db import connection
from django.test import Client
from django.urls import reverse

from courseware.jobs.models import Job
from courseware.jobs.runner import drain


class Cost(NamedTuple):
    ms: float
    cpu_ms: float  # of this process, so without the sandbox's
    slowest_ms: float
    queries: int


def _once(action):
    queries = 0

    def counted(execute, *arguments):
        nonlocal queries
        queries += 1
        return execute(*arguments)

    with connection.execute_wrapper(counted):
        wall, cpu = time.perf_counter(), time.process_time()
        action()
        return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu), queries


def cost(action, repeats=1):
    walls, cpus, queries = zip(*(_once(action) for _ in range(repeats)), strict=True)
    times = (round(each, 1) for each in (median(walls), median(cpus), max(walls)))
    return Cost(*times, max(queries))


def jobs_wait():
    return Job.objects.filter(finished=None).exists()


def run_jobs():
    drain()
    if job := Job.objects.exclude(state=Job.State.DONE).first():
        raise RuntimeError(f"The job {job.kind} did not finish: {job.error}")


class Browser:
    """Sends requests through every middleware, and accepts nothing but success."""

    def __init__(self, enrolment):
        self.client = Client(headers={"host": "localhost"})
        self.client.force_login(enrolment.user)

    def get(self, address):
        return self._body(self.client.get(address, follow=True))

    def post(self, address, form, status):
        return self._body(self.client.post(address, form), status)

    def _body(self, response, status=200):
        body, path = response.getvalue(), response.request["PATH_INFO"]
        if response.status_code != status or path == reverse("sign_in"):
            raise RuntimeError(f"{path} answered {response.status_code}, not {status}.")
        return body
