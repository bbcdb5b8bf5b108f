"""One worker slot in a process of its own: its idle memory before and after many submissions.

Run by grading.py, as `grading_slot.py TASK_DIR SUBMISSIONS`. Prints JSON.
"""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from grader.authoring.tasks import load_task
from grader.contract import Status
from grader.grading import Grader


def pss_mb(pid: int) -> float:
    """Of this process and all its descendants."""
    process = Path(f"/proc/{pid}")
    lines = (process / "smaps_rollup").read_text().splitlines()
    total = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(FileNotFoundError, ProcessLookupError):
            if f"\nPPid:\t{pid}\n" in status.read_text():
                total += pss_mb(int(status.parent.name))
    return total


def main(task: Path, submissions: int) -> None:
    with Grader() as grader:
        prepared = grader.prepare(load_task(task), seed=0)
        solution = (task / "reference.py").read_bytes()

        def grade_then_idle(count: int) -> tuple[float, float]:
            start = time.perf_counter()
            for _ in range(count):
                result = grader.grade(prepared, "solution.py", solution)
                if result.status is not Status.SCORED:
                    raise SystemExit(f"{result.status}: {result.report.message}")
            seconds = (time.perf_counter() - start) / count
            time.sleep(0.5)
            return seconds, pss_mb(os.getpid())

        _, before = grade_then_idle(3)
        seconds, after = grade_then_idle(submissions)
    figures = {"pss_mb_before": before, "pss_mb_after": after, "seconds_back_to_back": seconds}
    print(json.dumps({"submissions": submissions, **figures}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
