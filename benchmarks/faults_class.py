"""The drill's students. As the pages do, they send again after a lost reply or a 503."""

import asyncio
import json
import random
import time
from collections import Counter
from itertools import count

import faults_task
from exam import JSON, Student
from serving import Client

PATIENCE, RETRY_AFTER = 400, 0.5  # seconds: only a stuck site, or a very busy host, takes so long
REPLIES_LOST = 0.05  # besides those that the faults lose
SAVES_A_SECOND = 25  # by the whole room


class Browser(Client):
    key = ""

    def _exchange(self, message):
        header = f"\r\nIdempotency-Key: {self.key}\r\n".encode()
        return super()._exchange(message.replace(b"\r\n", header, 1))


class Room:
    """Everything that students were told, to be checked against the database afterwards."""

    def __init__(self, site, course, seed):
        self.site, self.course, self.seed = site, course, seed
        self.acknowledged = []
        self.accepted = {}  # each submission's number in the drill, and its id
        self.errors, self.unavailable = Counter(), Counter()
        self.dropped = self.resent = 0
        self.over = False
        self._browsers = {}

    async def ask(self, client, what, path, form=None, accept="text/html"):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                reply = await client.request(path, form, accept)
            except ConnectionError:
                self.dropped += 1
            else:
                if reply.status < 400:
                    return reply
                if reply.status == 503 and "is kept" in reply.text:
                    said = json.loads(reply.text)["error"] if accept == JSON else ""
                    self.unavailable[what, said.partition(".")[0]] += 1
                else:
                    self.errors[f"{what} was answered {reply.status}: {reply.text[:120]}"] += 1
                    if reply.status < 500:
                        return reply
            await asyncio.sleep(RETRY_AFTER)
        raise TimeoutError(f"{what} never got through")

    async def sign_in(self, username):
        """Gives a browser, and a lock for whoever sits at it."""
        if username not in self._browsers:
            self._browsers[username] = Browser(self.site.port), asyncio.Lock()
            assert (await self._browsers[username][0].sign_in(username)).status == 302
        return self._browsers[username]

    async def submit(self, username, number, seconds=0, after=0):
        """Send one submission, and watch it until it has a result."""
        await asyncio.sleep(after)
        browser, seat = await self.sign_in(username)
        path = f"/c/{self.course}/a/lab/tasks/work/submit/"
        sending = (browser, "submit", path, {"code": faults_task.code(number, seconds)}, JSON)
        async with seat:
            browser.key = f"send{number}"
            if random.Random(f"{self.seed} {number}").random() < REPLIES_LOST or number == 0:
                await self.ask(*sending)
                self.resent += 1
            said = json.loads((await self.ask(*sending)).text)
            self.accepted[number] = int(said["watch"].split("/")[-3])
            while not said["done"]:
                await asyncio.sleep(max(0.5, said["wait"] / 1000))
                watching = (browser, "progress", said["watch"], None, JSON)
                said = json.loads((await self.ask(*watching)).text)

    async def start_exam(self, number):
        student = Student(self, number)
        student.rng.seed(f"{self.seed} {number}")
        await student.client.sign_in(f"sitter{number}")
        first = (await student.ask("start", f"/c/{self.course}/a/exam/start/", {})).location
        base = first.removesuffix("1/")
        paper = await student.ask("paper", f"{base}paper/", None, JSON)
        student.read(json.loads(paper.text)["html"])
        return student, base

    async def sit(self, student, base, sitters):
        for sequence in count(1):
            await asyncio.sleep(student.rng.uniform(0, 2 * sitters / SAVES_A_SECOND))
            await student.save(base, sequence)
            if self.over:
                break
        await student.ask("hand_in", f"{base}hand-in/", {})

    async def page(self, username, path):
        browser, _ = await self.sign_in(username)
        return (await self.ask(browser, "page", path)).text
