"""What the benchmarks of submitting share: a site with a lab, and students who send it work."""

import argparse
import asyncio
import json
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from grading_workloads import WORKLOADS, Workload
from serving import Client, Scene, Site

DEPLOYMENTS = ("embedded", "cluster")
JSON = "application/json"


def parser(description):
    made = argparse.ArgumentParser(description=description)
    made.add_argument("--deployments", nargs="+", choices=DEPLOYMENTS, default=DEPLOYMENTS)
    made.add_argument("--json", action="store_true")
    return made


class Lab(NamedTuple):
    site: Site
    course: int
    workload: Workload

    @property
    def page(self):
        return f"/c/{self.course}/a/lab/tasks/work/"

    async def student(self, number):
        client = Client(self.site.port)
        await client.sign_in(f"student{number}")
        return client

    async def submit(self, client, tag):
        """Send a file that nobody else sent, and watch it as the page does. Returns the looks."""
        code = f"{self.workload.model}# {tag}\n"
        reply, began = (
            await client.request(f"{self.page}submit/", {"code": code}, JSON),
            time.monotonic(),
        )
        looks = 0
        while True:
            assert reply.status == 200, reply
            said = json.loads(reply.text)
            if said["done"]:
                assert 'data-state="scored"' in said["parts"]["result"], said
                return looks
            await asyncio.sleep(
                max(said["wait"] / 1000, min(1.5, 0.03 + (time.monotonic() - began) / 10))
            )
            reply = await client.request(said["watch"], None, JSON)
            looks += 1

    def check_scores(self):
        """A time means nothing unless every model was really graded."""
        scores = [score for (score,) in self.site.rows("SELECT private_score FROM grading_result")]
        assert min(scores) > self.workload.passes, scores


@contextmanager
def running_lab(deployment, workload, students, *options):
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder), *options, cluster=deployment == "cluster") as site,
    ):
        with Scene(site, "lab_scene") as scene:
            lab = Lab(site, scene("lab", workload, students), WORKLOADS[workload])
            site.wait_until_idle()
        yield lab
        lab.check_scores()
