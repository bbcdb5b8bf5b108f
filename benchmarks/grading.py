"""Seconds to grade one submission, from file to result, beside the floor and the peers.

    floor           fit and predict in this warm process
    heldout         a warm worker and a prepared task; the submission leaves `model` to be fitted
    heldout_script  the same, but given the peers' script, which parses train.csv and fits
    fresh           `python solution.py`, the least that a container for each run would cost
    otter, nbgrader

The contenders take turns, with one thread each, and each figure is a median.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import grading_peers as peers
from grading_workloads import WORKLOADS, Workload

from grader.authoring.tasks import load_task
from grader.grading import Grader, Prepared

PAUSE_SECONDS = 0.1  # before each turn, so that none pays for the clearing up after another
ROUND_SECONDS = 0.3  # a quick contender is timed again and again until it has used this much


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--repeats", type=int, default=3, help="rounds for each workload")
    parser.add_argument("--no-peers", action="store_true", help="leave out Otter and nbgrader")
    parser.add_argument("--submissions", type=int, default=2000, help="for memory; 0 to skip it")
    parser.add_argument("--json", action="store_true", help="end with a line of JSON")
    args = parser.parse_args()
    rivals = [peers.fresh]
    if not args.no_peers:
        peers.install()
        rivals += [peers.otter, peers.nbgrader]

    figures: dict[str, Any] = {"workloads": {}}
    with tempfile.TemporaryDirectory() as temporary, Grader() as grader:
        for name in args.workloads:
            workload, task = WORKLOADS[name], Path(temporary, name)
            workload.write(task)
            contenders = _ours(grader, grader.prepare(load_task(task), seed=0), workload, task)
            for rival in rivals:
                folder = Path(temporary, f"{name}-{rival.__name__}")
                contenders[rival.__name__] = rival(workload, task, folder)
            figures["workloads"][name] = _compare(name, _time(contenders, args.repeats))
        if args.submissions:  # while this slot is alive, so that the one measured is a further one
            figures["slot"] = _slot(Path(temporary, "slot"), args.submissions)
    if args.json:
        print(json.dumps(figures))


def _ours(
    grader: Grader, prepared: Prepared, workload: Workload, task: Path
) -> dict[str, Callable[[], object]]:
    data = prepared.dataset

    def floor() -> Any:
        names: dict[str, Any] = {}
        exec(workload.model, names)
        model = names["model"].fit(data.train_features, data.train_labels)
        return model.predict(data.hidden_features)

    def grade(file: Path) -> None:
        result = grader.grade(prepared, file.name, file.read_bytes())
        if result.metrics.get("hidden", {}).get(workload.metric, 0) <= workload.passes:
            raise SystemExit(f"Heldout gave {result.status}: {result.report.message}")

    (task / "solution.py").write_text(workload.script)
    floor()
    grade(task / "reference.py")
    return {
        "floor": floor,
        "heldout": lambda: grade(task / "reference.py"),
        "heldout_script": lambda: grade(task / "solution.py"),
    }


def _time(contenders: dict[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(repeats):
        for name, contender in contenders.items():
            turns: list[float] = []
            while sum(turns) < ROUND_SECONDS and len(turns) < 10:
                time.sleep(PAUSE_SECONDS)
                start = time.perf_counter()
                contender()
                turns.append(time.perf_counter() - start)
            times[name] += turns
    return {name: statistics.median(each) for name, each in times.items()}


def _compare(workload: str, seconds: dict[str, float]) -> dict[str, object]:
    ratios = {name: each / seconds["heldout"] for name, each in seconds.items()}
    allowance = 1.15 * seconds["floor"] + 0.05
    print(f"{workload:<18}{'seconds':>9}{'× heldout':>12}")
    for name, each in seconds.items():
        print(f"  {name:<16}{each:>9.4f}{ratios[name]:>12.2f}")
    print(f"  1.15 × floor + 50 ms is {allowance:.4f}", flush=True)
    return {"seconds": seconds, "times_heldout": ratios, "floor_allowance_seconds": allowance}


def _slot(task: Path, submissions: int) -> Any:
    WORKLOADS["small"].write(task)
    script = Path(__file__).with_name("grading_slot.py")
    slot = json.loads(subprocess.check_output([sys.executable, script, task, str(submissions)]))
    print(
        f"A further idle slot: {slot['pss_mb_before']:.0f} MB, and {slot['pss_mb_after']:.0f} MB "
        f"after {submissions:,} submissions back to back, at {slot['seconds_back_to_back']:.4f} s"
    )
    return slot


if __name__ == "__main__":
    main()
