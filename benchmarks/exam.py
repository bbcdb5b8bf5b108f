"""A whole room sits the bundled final exam, against `heldout up` on loopback.

Everyone signs in from one address within a minute and starts within 10 seconds. Each then does what
the page does: fetches the paper, saves every 5 seconds and asks for the time every 15. All hand in
at the same instant. Meanwhile another course imports a bank and regrades a quiz. At the end, every
acknowledged answer is looked for in the database.
"""

import argparse
import asyncio
import json
import os
import random
import re
import resource
import signal
import time
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from serving import Client, Scene, Site, percentile, report

SAVE_EVERY, PULSE_EVERY, START_WITHIN, PAPER_WITHIN, RETRY_AFTER = 5, 15, 10, 30, 2
BANK = 5000
FIELD = re.compile(r'<(?:input(?: type="(\w+)")?|(select)|textarea) name="(a-[\w-]+)"')
JSON = "application/json"


class Room:
    def __init__(self, site, course, args):
        self.site, self.course, self.args = site, course, args
        self.ms, self.errors, self.retries = defaultdict(list), Counter(), 0
        self.acknowledged = []
        self.may_be_down = False

    async def ask(self, client, what, path, form=None, accept="text/html"):
        """As the page does, it tries again when the server is down."""
        for _ in range(30):
            try:
                reply = await client.request(path, form, accept)
            except ConnectionError as error:
                if not self.may_be_down:
                    self.errors[f"{what}: {error}"] += 1
                self.retries += 1
                await asyncio.sleep(RETRY_AFTER)
                continue
            self.ms[what].append(reply.ms)
            if reply.status >= 400:
                self.errors[f"{what}: {reply.status}"] += 1
            return reply
        raise ConnectionError(f"{what} never got through")


async def until(moment):
    await asyncio.sleep(moment - time.monotonic())


class Student:
    def __init__(self, room, number):
        self.room, self.number, self.rng = room, number, random.Random(number)
        self.client, self.fields, self.revisions = Client(room.site.port), {}, Counter()

    def ask(self, *request):
        return self.room.ask(self.client, *request)

    def read(self, html):
        for sheet in html.split("<form ")[1:]:
            if field := FIELD.search(sheet):
                position = int(re.search(r"/(\d+)/save/", sheet)[1])
                self.fields[position] = (field[3], bool(field[1] or field[2]))

    async def save(self, base, sequence):
        position = self.rng.choice(list(self.fields))
        name, has_options = self.fields[position]
        text = str(self.rng.randint(0, 1)) if has_options else f"0.{sequence}{self.number}1"
        form = {
            name: text,
            "replaces": self.revisions[position],
            "writer": "page",
            "sequence": sequence,
        }
        reply = await self.ask("save", f"{base}{position}/save/", form, JSON)
        if reply.status == 200:
            said = json.loads(reply.text)
            self.revisions[position] = said["revision"]
            self.room.errors.update([f"save: {said['outcome']}"] * (said["outcome"] != "saved"))
            self.room.acknowledged.append((int(base.split("/")[-2]), position, {name[2:]: text}))

    async def sit(self, sign_in, start, end):
        exam = f"/c/{self.room.course}/a/final-exam/"
        await until(sign_in)
        self.room.ms["sign_in"].append((await self.client.sign_in(f"sitter{self.number}")).ms)
        await self.ask("assessment", exam)
        await until(start)
        first = (await self.ask("start", f"{exam}start/", {})).location
        self.read((await self.ask("question", first)).text)
        base, began = first.removesuffix("1/"), time.monotonic()
        self.room.ms["start_to_question"].append(1000 * (began - start))
        steps = [(self.rng.uniform(1, PAPER_WITHIN), "paper")]
        steps += [(at, "save") for at in range(SAVE_EVERY, int(end - began), SAVE_EVERY)]
        steps += [(at + 1, "pulse") for at in range(PULSE_EVERY, int(end - began) - 1, PULSE_EVERY)]
        for sequence, (at, step) in enumerate(sorted(steps), start=1):
            await until(min(end, began + at))
            if step == "save":
                await self.save(base, sequence)
            else:
                reply = await self.ask(step, f"{base}{step}/", None, JSON)
                self.read(json.loads(reply.text).get("html", "") if reply.status == 200 else "")
        await until(end + 1)
        await self.ask("hand_in", f"{base}hand-in/", {})
        await self.ask("receipt", base)
        self.client.close()


async def kill_web(room, at):
    await until(at)
    room.may_be_down = True
    os.killpg(room.site.service("web"), signal.SIGKILL)


async def hold_exam(room, beside):
    count, now = room.args.students, time.monotonic()
    signing_in = min(58, count * 0.058)
    start = now + signing_in + 2
    end = start + START_WITHIN + room.args.seconds

    async def neighbour():
        await until(start + START_WITHIN / 2)
        return await asyncio.to_thread(beside), time.monotonic() - start

    students = [
        Student(room, n).sit(now + signing_in * n / count, start + START_WITHIN * n / count, end)
        for n in range(count)
    ]
    killing = [kill_web(room, end - room.args.seconds / 2)] if room.args.kill else []
    regraded, *outcomes = await asyncio.gather(
        neighbour(), *killing, *students, return_exceptions=True
    )
    room.errors.update(repr(each) for each in [regraded, *outcomes] if isinstance(each, Exception))
    return regraded, time.monotonic() - end - 1


def lost_answers(site, acknowledged):
    """Acknowledged saves that are not stored, and last answers that don't stand."""
    rows = site.rows(
        "SELECT attempt_id, position, a.raw FROM attempts_answer a "
        "JOIN attempts_slot s ON s.id = slot_id"
    )
    stored = Counter(rows)
    sent = Counter((attempt, position, json.dumps(raw)) for attempt, position, raw in acknowledged)
    last = {(attempt, position): json.dumps(raw) for attempt, position, raw in acknowledged}
    standing = set(site.rows("SELECT attempt_id, position, raw FROM attempts_slot"))
    return (sent - stored).total() + sum((*slot, raw) not in standing for slot, raw in last.items())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument(
        "--seconds", type=int, default=45, help="from the last start to the hand-in"
    )
    parser.add_argument("--kill", action="store_true", help="SIGKILL the web server half way")
    parser.add_argument("--cluster", action="store_true", help="on PostgreSQL, Redis and S3")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with (
        TemporaryDirectory() as folder,
        Site(Path(folder), cluster=args.cluster) as site,
        Scene(site, "exam_scene") as scene,
    ):
        other = scene("neighbour", min(1000, args.students))
        site.wait_until_idle()
        room = Room(site, scene("sitting", args.students), args)
        scene("hand_in_quizzes", other)
        site.wait_until_idle()
        (regraded, regraded_by), handing_in = asyncio.run(
            hold_exam(room, lambda: scene("import_and_regrade", other, BANK))
        )
        handed_in = "SELECT 1 FROM attempts_attempt WHERE timed AND ending = 'student'"
        room.errors["not handed in"] = args.students - len(site.rows(handed_in))
        figures = {
            "students": args.students,
            "cluster": args.cluster,
            "errors": room.errors.total(),
            "lost_answers": lost_answers(site, room.acknowledged),
            "saves": len(room.acknowledged),
            "retries": room.retries,
            **{f"{what}_p50_ms": percentile(ms, 0.5) for what, ms in room.ms.items()},
            **{f"{what}_p99_ms": percentile(ms, 0.99) for what, ms in room.ms.items()},
            "all_handed_in_seconds": round(handing_in, 1),
            "marks_regraded": regraded,
            "regraded_by_second": round(regraded_by, 1),
            "questions_imported": scene("imported", other),
            "error_kinds": dict(+room.errors),
        }
    report(figures, args.json)
    return 1 if figures["errors"] or figures["lost_answers"] else 0


if __name__ == "__main__":
    raise SystemExit(main())
