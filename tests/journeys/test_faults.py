"""The short fault drill, on both deployments."""

import json
import subprocess
import sys

from tests.journeys.site import ROOT


def test_no_fault_loses_an_answer_or_a_result_or_costs_an_attempt():
    call = [sys.executable, ROOT / "benchmarks/faults.py", "--short", "--json"]
    done = subprocess.run(call, stdout=subprocess.PIPE, text=True)
    figures = json.loads(done.stdout.splitlines()[-1])
    assert (figures["broken"], done.returncode) == ([], 0)
    assert figures["results"] == figures["accepted"] >= 120
    assert figures["lost_answers"] == 0 < figures["answers"]
    assert [len(figures[name]["faults"]) for name in ("embedded", "cluster")] == [7, 12]
