"""A save and a question page of the bundled final exam, beside the floor view.

The three take turns, one request at a time, and each figure is a median.
"""

import argparse
import asyncio
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

from exam import Room, Student
from serving import Client, Scene, percentile, report, running_site

from tests.journeys.site import free_port

STUDENTS = 20


async def floor_client(port):
    client = Client(port)
    for _ in range(200):
        try:
            await client.request("/begin/")
        except ConnectionError:
            await asyncio.sleep(0.1)
        else:
            return client
    raise SystemExit("The floor's server did not start.")


async def measure(room, floor_port):
    floor, ms = await floor_client(floor_port), defaultdict(list)
    for number in range(STUDENTS):
        student = Student(room, number)
        await student.client.sign_in(f"sitter{number}")
        first = (await student.ask("start", f"/c/{room.course}/a/final-exam/start/", {})).location
        base = first.removesuffix("1/")
        for position in range(1, 25):
            student.read((await student.ask("question", f"{base}{position}/")).text)
        for sequence in range(1, 25):
            await student.save(base, sequence)
        for sequence in range(1, 25):
            reply = await floor.request("/save/", {"text": f"{number} {sequence}"})
            assert reply.text == "ok", reply
            ms["floor"].append(reply.ms)
    assert not +room.errors, room.errors
    return {name: percentile(times, 0.5) for name, times in (ms | room.ms).items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    args, port = parser.parse_args(), free_port()
    with running_site() as site, Scene(site, "exam_scene") as scene:
        room = Room(site, scene("sitting", STUDENTS), SimpleNamespace())
        site.wait_until_idle()
        options = ["--interface=wsgi", "--blocking-threads=1", "--no-log", f"--port={port}"]
        call = [sys.executable, "-m", "granian", *options, "floor:application"]
        with subprocess.Popen(call, env=site.env, cwd=Path(__file__).parent) as floor:
            try:
                ms = asyncio.run(measure(room, port))
            finally:
                floor.terminate()
    ratios = {
        f"{name}_over_floor": round(ms[name] / ms["floor"], 2) for name in ("save", "question")
    }
    report({f"{name}_ms": value for name, value in ms.items()} | ratios, args.json)


if __name__ == "__main__":
    main()
