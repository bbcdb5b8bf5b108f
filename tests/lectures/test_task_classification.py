import re
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

from grader.authoring.generator import draws

QUESTIONS = Path(__file__).parents[2] / "courseware/lectures/units/03-task-classification/questions"

# The words of a goal that settle its task.
CUES = {
    "Regression": r"\bfigure\b",
    "Classification": "whether or not|marked in that way",
    "Causal modelling": "doing nothing|would otherwise",
    "Clustering": "natural types|segments",
    "Co-occurrence grouping": "appear in the same|come with which others",
    "Profiling": "normal behaviour|usual pattern",
    "Link prediction": "new pairs|connections missing",
    "Dimensionality reduction": "replace these columns|nearly be rebuilt",
    "Similarity matching": "closest|resemble",
}


def key_of(question):
    (key,) = (option["text"] for option in question["options"] if option.get("right"))
    return key


def fixed_cases():
    files = [tomllib.loads(path.read_text("utf-8")) for path in QUESTIONS.glob("*.toml")]
    return [case for file in files if file["topic"] == "task-cases" for case in file["question"]]


def test_a_composed_case_has_the_cue_of_its_key_and_of_no_other_task():
    for draw in draws(QUESTIONS / "composed_task_case.py", range(600)):
        cued = [task for task, cue in CUES.items() if re.search(cue, draw["prompt"])]
        assert cued == [key_of(draw)]


def test_the_industry_of_a_composed_case_does_not_reveal_its_key():
    keys = defaultdict(set)
    for draw in draws(QUESTIONS / "composed_task_case.py", range(800)):
        keys[draw["inputs"]["industry"]].add(key_of(draw))
    assert list(keys.values()) == [set(CUES)] * 8


def test_each_of_the_nine_tasks_has_several_practice_and_graded_cases():
    counts = Counter((key_of(case), case.get("use", "practice")) for case in fixed_cases())
    assert all(counts[task, "practice"] >= 3 and counts[task, "graded"] >= 2 for task in CUES)


def test_picking_the_longest_option_of_a_case_does_little_better_than_chance():
    cases = fixed_cases()
    longest = [max((option["text"] for option in case["options"]), key=len) for case in cases]
    wins = sum(text == key_of(case) for text, case in zip(longest, cases, strict=True))
    assert wins / len(cases) < 1 / 3


def test_the_kind_of_learning_follows_from_the_labels_used_in_training():
    truths = []
    for draw in draws(QUESTIONS / "learning_from_label_counts.py", range(400)):
        pattern = r"trained on (\S+) of.* labels for (\S+) of.*described as (\S+) learning"
        rows, labels, claim = re.search(pattern, draw["prompt"], re.DOTALL).groups()
        kind = {"none": "unsupervised", rows: "supervised"}.get(labels, "semi-supervised")
        assert draw["answer"] == (claim == kind)
        truths.append(draw["answer"])
    assert 0.42 < sum(truths) / len(truths) < 0.58
