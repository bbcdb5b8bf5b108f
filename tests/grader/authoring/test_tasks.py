import pytest

from grader.authoring.tasks import MAX_FILES, load_task, parse_task
from grader.contract import AuthorError, Kind, Limits, Split, Task, Thresholds

HOUSES = """title = "Houses"
kind = "regression"
target = "price"
data = "houses.csv"
metrics = ["mse", "r2"]
"""
SPAM = HOUSES.replace("regression", "classification").replace('"mse", "r2"', '"f1"')
FUNCTIONS = 'title = "F1"\nkind = "function"\nfunctions = ["f1"]\ngenerate = "cases.py"\n'
FILES = dict.fromkeys(("houses.csv", "later.csv", "cases.py"), b"")
PAIR = HOUSES.replace("data =", 'hidden = "later.csv"\ntrain =')


def parse(text):
    return parse_task("houses", {**FILES, "task.toml": text.encode()}).task


def problems(text):
    with pytest.raises(AuthorError) as caught:
        parse(text)
    assert {problem.file for problem in caught.value.problems} == {"task.toml"}
    return [(problem.place, problem.message) for problem in caught.value.problems]


def test_every_key_is_read():
    text = f"""\ufeff{HOUSES.replace('"houses', '"./houses')}predictions_file = true
[split]
hidden = 0.2
public = 0.25
time = "sold"
[thresholds]
zero = 9
full = 1.5
[limits]
seconds = 5
memory_mb = 256
"""
    assert parse(text.replace("\n", "\r\n")) == Task(
        "Houses",
        Kind.REGRESSION,
        "price",
        ("mse", "r2"),
        data="houses.csv",
        predictions_file=True,
        split=Split(0.2, 0.25, time="sold"),
        thresholds=Thresholds(9, 1.5),
        limits=Limits(5, 256),
    )


@pytest.mark.parametrize(("written", "read"), [('"spam"', "spam"), ("0", "0"), ("true", "True")])
def test_positive_may_be_text_a_number_or_a_boolean(written, read):
    assert parse(f"{SPAM}positive = {written}").positive == read


def test_a_function_exercise_needs_no_target_or_metric():
    task = parse(FUNCTIONS + 'forbid = ["sklearn", "scipy.stats"]')
    assert (task.functions, task.forbid) == (("f1",), ("sklearn", "scipy.stats"))


def test_clustering_by_silhouette_needs_no_target():
    text = 'title = "A"\nkind = "clustering"\ndata = "houses.csv"\nmetrics = ["silhouette"]'
    assert parse(text).target == ""
    assert problems(text.replace("silhouette", "ari"))[0][0] == "target"


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        (HOUSES + "metric = 1", "metric", 'did you mean "metrics"'),
        (HOUSES + "[limits]\nsecs = 1", "limits.secs", 'did you mean "seconds"'),
        (SPAM + '[limits]\npositive = "a"', "limits.positive", "move it above"),
        (HOUSES + "[limits]\nseconds = nan", "limits.seconds", "a number from 0.1 to 3600"),
        (HOUSES + "[limits]\nmemory_mb = true", "limits.memory_mb", "whole number"),
        (HOUSES + "limits = 3", "limits", "a [limits] table"),
        (HOUSES + "[split]\nhidden = 30", "split.hidden", "found 30"),
        (HOUSES + '[split]\ngroup = "a"\ntime = "b"', "split", "not both"),
        (HOUSES + '[split]\ntime = "price"', "split.time", "the target"),
        (HOUSES + "[thresholds]\nzero = 1", "thresholds.full", "both"),
        (HOUSES + "[thresholds]\nzero = 1\nfull = 2", "thresholds.full", "below zero"),
        (HOUSES + 'positive = "a"', "positive", "only classification"),
        (HOUSES + 'forbid = ["sklearn"]', "forbid", "function"),
        (HOUSES + 'generate = "cases.py"', "data", "exactly one"),
        (HOUSES.replace("data =", "train ="), "hidden", "go together"),
        (PAIR.replace("later", "houses"), "hidden", "different files"),
        (PAIR + "[split]\nhidden = 0.2", "split.hidden", "already settle"),
        (HOUSES.replace("houses.csv", "../houses.csv"), "data", "has no file"),
        (HOUSES.replace('"houses.csv"', "3"), "data", "text in quotes"),
        (PAIR.replace('"later.csv"', "0.3"), "hidden", "text in quotes"),
        (HOUSES.replace("regression", "ranking"), "kind", "one of regression"),
        (HOUSES.replace('"r2"', '"accuracy"'), "metrics", "no metric for regression"),
        (HOUSES.replace('"r2"', '"mse"'), "metrics", "twice"),
        (HOUSES.replace('["mse", "r2"]', '"mse"'), "metrics", "a list"),
        (SPAM.replace('"f1"', '"recall", "f1"'), "metrics", "put f1 first"),
        (SPAM.replace('"f1"', '"precision"'), "metrics", "put f1 first"),
        (FUNCTIONS + 'target = "y"', "target", "no use"),
        (FUNCTIONS.replace('["f1"]', '["f1()"]'), "functions", "name of a Python function"),
        (FUNCTIONS + 'forbid = ["scikit-learn"]', "forbid", "as imported"),
        ("title = \nkind = 1", "line 1, column 9", "not valid TOML"),
        ("a = " + "[" * 5000, "", "nested too deeply"),
        ("#" * 70_000, "", "64 KB"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_is_reported_once_with_its_place(text, place, message):
    ((found_place, found),) = problems(text)
    assert found_place == place
    assert message in found


def test_every_problem_is_reported_together():
    found = problems('kind = "regression"\ncolour = 1\n[limits]\nseconds = 0')
    places = {"colour", "limits.seconds", "title", "data", "metrics", "target"}
    assert {place for place, _ in found} == places


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "houses").mkdir()
    (path / "task.toml").write_text(HOUSES)
    (path / "houses.csv").write_text("a,price")
    return path


def test_a_folder_is_loaded_without_its_caches(folder):
    for name in ("images/plan.png", "__pycache__/reference.pyc", ".git/config"):
        (folder / name).parent.mkdir()
        (folder / name).write_bytes(b"x")
    loaded = load_task(folder)
    assert loaded.slug == "houses"
    assert set(loaded.files) == {"task.toml", "houses.csv", "images/plan.png"}


def test_a_link_out_of_the_folder_is_refused(folder):
    (folder.parent / "canary").write_text("secret")
    (folder / "notes.txt").symlink_to(folder.parent / "canary")
    with pytest.raises(AuthorError, match="leads out"):
        load_task(folder)


def test_a_folder_with_too_many_files_is_refused(folder):
    for number in range(MAX_FILES):
        (folder / str(number)).touch()
    with pytest.raises(AuthorError, match="may hold 500 files"):
        load_task(folder)


def test_a_folder_with_no_task_file_is_named(tmp_path):
    with pytest.raises(AuthorError, match="no such file"):
        load_task(tmp_path / "nowhere")
