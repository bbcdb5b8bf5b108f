"""A deadline: 300 students each submit the small workload, while 20 others work at a quiz.

Each student watches for their score as the page does. The clock runs from the first submission
until the last is scored, and until the last student has seen theirs. nbgrader then grades as many
on the same cores, in one batch for each core.
"""

import asyncio
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import grading_peers as peers
from grading_workloads import WORKLOADS
from lab import parser, running_lab
from serving import percentile, report

QUIZZERS, PAGE_EVERY = 20, 0.5


async def rush(lab, students, within):
    clients = [await lab.student(number) for number in range(students + QUIZZERS)]
    quizzes = {
        client: (await client.request(f"/c/{lab.course}/a/quiz/start/", {})).location
        for client in clients[students:]
    }
    await asyncio.gather(*(lab.submit(client, "warm") for client in quizzes))
    for client in clients:
        client.close()  # as the server does with a connection that is idle for long
    began, started, pages, waits = time.monotonic(), datetime.now(UTC), [], []

    async def submit(number):
        await asyncio.sleep(within * number / students)
        sent = time.monotonic()
        looks = await lab.submit(clients[number], number)
        waits.append(time.monotonic() - sent)
        return looks

    async def browse(number, client):
        """On a timetable, so that a slow page counts against those that were due behind it."""
        for turn in count():
            due = began + PAGE_EVERY * (turn + number / QUIZZERS)
            await asyncio.sleep(due - time.monotonic())
            if len(waits) == students:
                return
            reply = await client.request(f"{quizzes[client].removesuffix('1/')}{turn % 3 + 1}/")
            assert reply.status == 200, reply
            pages.append(1000 * (time.monotonic() - due))

    browsing = asyncio.gather(*(browse(*each) for each in enumerate(quizzes)))
    looks = await asyncio.gather(*map(submit, range(students)))
    seconds = time.monotonic() - began
    await browsing
    [(last,)] = lab.site.rows("SELECT max(finished) FROM jobs_job WHERE kind = 'grade'")
    last = datetime.fromisoformat(f"{last}Z") if isinstance(last, str) else last  # SQLite's text
    return {
        "seconds": round((last - started).total_seconds(), 2),
        "all_seen_seconds": round(seconds, 2),
        "median_wait_seconds": percentile(waits, 0.5),
        "looks_each": round(sum(looks) / students, 1),
        "quiz_p50_ms": percentile(pages, 0.5),
        "quiz_p99_ms": percentile(pages, 0.99),
    }


def nbgrader_seconds(students):
    peers.install()
    cores, workload = len(os.sched_getaffinity(0)), WORKLOADS["small"]
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(cores) as pool:
        task = Path(temporary, "task")
        workload.write(task)
        batches = [
            peers.nbgrader(workload, task, Path(temporary, str(n)), len(range(n, students, cores)))
            for n in range(cores)
        ]
        began = time.monotonic()
        list(pool.map(lambda grade: grade(), batches))
        return round(time.monotonic() - began, 1)


def main():
    options = parser(__doc__)
    options.add_argument("--students", type=int, default=300)
    options.add_argument(
        "--within", type=float, nargs="+", default=[0], help="seconds in which they all submit"
    )
    options.add_argument("--no-peers", action="store_true", help="nbgrader takes five minutes")
    args, figures = options.parse_args(), {}
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    for deployment in args.deployments:
        for within in args.within:
            with running_lab(deployment, "small", args.students + QUIZZERS) as lab:
                name = f"{deployment}_within_{within:g}"
                figures[name] = asyncio.run(rush(lab, args.students, within))
    if not args.no_peers:
        peer = nbgrader_seconds(args.students)
        for each in figures.values():
            each["sooner_than_nbgrader"] = round(peer / each["seconds"], 1)
        figures["nbgrader_seconds"] = peer
    report(figures, args.json)


if __name__ == "__main__":
    main()
