from collections import Counter
from pathlib import Path

from scipy.stats import chisquare

from grader.authoring.folder import load_course


def test_the_length_of_an_option_says_nothing_of_the_key():
    places = Counter()
    for question in load_course(Path(__file__).parents[2] / "courseware/lectures").questions:
        options = question.content.get("options", [])
        own_test = question.unit == "task-classification"
        if question.content.get("kind") == "choice" and len(options) == 4 and not own_test:
            key = next(len(option["text"]) for option in options if option.get("right"))
            places[sum(len(option["text"]) >= key for option in options)] += 1
    assert places.total() > 60
    assert chisquare([places[place] for place in range(1, 5)]).pvalue > 0.05
