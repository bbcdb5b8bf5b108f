"""Seconds from `heldout up --demo` to a quiz's first question, at first and on later starts."""

import argparse
import asyncio
import subprocess
import tempfile
import time
from pathlib import Path

from serving import Client, Site, percentile, report

QUIZ = "/c/1/a/classification-metrics-quiz/start/"


async def take_quiz(site):
    client = Client(site.port)
    await client.request("/sign-in/")
    await client.request(
        "/sign-in/", {"username": "student", "password": site.passwords["student"]}
    )
    for _ in range(1200):
        if first := (await client.request(QUIZ, {})).location:
            assert "Question 1" in (await client.request(first)).text
            return
        await asyncio.sleep(0.1)
    raise SystemExit("The quiz was never ready.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    args, figures, later, helps = parser.parse_args(), {}, [], []
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        with Site(Path(folder), "--demo") as site:
            figures["first_serving_seconds"] = time.perf_counter() - start
            asyncio.run(take_quiz(site))
            figures["first_quiz_seconds"] = time.perf_counter() - start
            while site.rows("SELECT 1 FROM bank_question WHERE current_id IS NULL"):
                time.sleep(0.1)
            figures["every_quiz_seconds"] = time.perf_counter() - start
            site.wait_until_idle()
            figures["idle_seconds"] = time.perf_counter() - start
        for _ in range(3):
            start = time.perf_counter()
            with Site(Path(folder), "--demo") as site:
                asyncio.run(take_quiz(site))
                later.append(time.perf_counter() - start)
            start = time.perf_counter()
            subprocess.run([*site.command, "--help"], check=True, capture_output=True)
            helps.append(time.perf_counter() - start)
    figures |= {
        "later_quiz_seconds": percentile(later, 0.5),
        "help_seconds": percentile(helps, 0.5),
    }
    report({name: round(value, 2) for name, value in figures.items()}, args.json)


if __name__ == "__main__":
    main()
