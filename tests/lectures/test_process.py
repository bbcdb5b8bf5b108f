import re
from pathlib import Path

import numpy as np
import pandas as pd

from grader.authoring.generator import draws

QUESTIONS = Path(__file__).parents[2] / "courseware/lectures/units/04-process/questions"

# Words that date a feature to the second, third or fourth stage of its story.
STAGE_WORDS = {
    1: "pack|admission|flowering|interview",
    2: "van's|length of the operation|Blood lost|harvest|salary|signature",
    3: "delivery|signed for|hospital|buyer's|first month",
}


def stage_of(feature):
    return max((n for n, words in STAGE_WORDS.items() if re.search(words, feature)), default=0)


def test_a_feature_leaks_exactly_when_it_comes_from_a_later_stage():
    for draw in draws(QUESTIONS / "features_known_in_time.py", range(300)):
        stages, decision = draw["inputs"]["stages"], draw["inputs"]["decision"]
        assert "; ".join(stages) in draw["prompt"]
        assert f"just after {decision}" in draw["prompt"]
        usable, leaks = (draw["categories"][name] for name in ("Usable", "Leaks"))
        assert max(map(stage_of, usable)) <= stages.index(decision) < min(map(stage_of, leaks))


def test_a_result_is_usable_when_it_arrives_before_the_prediction():
    truths = []
    for draw in draws(QUESTIONS / "report_arrives_too_late.py", range(400)):
        decision, taken = (pd.Timedelta(f"{t}:00") for t in re.findall(r"\d+:\d+", draw["prompt"]))
        arrives = taken + pd.Timedelta(re.search(r"\d+ minutes", draw["prompt"])[0])
        assert arrives != decision
        claims_leak = draw["prompt"].endswith("leakage.")
        assert draw["answer"] == (arrives > decision if claims_leak else arrives < decision)
        truths.append(draw["answer"])
    assert 0.42 < np.mean(truths) < 0.58
