import re
from pathlib import Path

import numpy as np

from grader.authoring.generator import draws

QUESTIONS = Path(__file__).parents[2] / "courseware/lectures/units/01-data-science/questions"


def test_a_project_pays_when_the_total_cost_with_the_model_is_lower():
    truths = []
    for draw in draws(QUESTIONS / "project_pays_its_way.py", range(400)):
        shown = [int(n) for n in re.findall(r"\d+", draw["prompt"].replace(",", ""))]
        assert shown == list(draw["inputs"].values())
        cases, loss, share, cost = shown
        before = np.full(cases, loss).sum()
        after = np.full(cases, loss * (1 - share / 100)).sum() + cost
        assert abs(before - after) >= 999
        assert draw["answer"] == (after < before)
        truths.append(draw["answer"])
    assert 0.42 < np.mean(truths) < 0.58
