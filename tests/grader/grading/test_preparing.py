import io
from dataclasses import replace

import pandas as pd
import pytest

from grader.contract import AuthorError, Status
from grader.grading import NeedsRerun, Prepared, rescore
from tests.grader.grading import samples
from tests.grader.grading.samples import LINEAR, folder, grade, line, prepared

GENERATED = 'kind = "regression"\ntarget = "y"\nmetrics = ["mse"]\ngenerate = "data.py"'
GENERATOR = """
import pandas as pd
def generate(rng):
    a = rng.normal(size=200)
    return pd.DataFrame({"a": a, "y": rng.uniform(2, 3) * a + rng.normal(size=200) / 5})
if __name__ == "__main__":
    raise SystemExit("only for trying it by hand")
"""
ROUGH = "def predict(X):\n    return 3 * X.a"


def test_generated_data_follows_the_seed(grader):
    task = folder(GENERATED, data=GENERATOR, reference=LINEAR)
    first, again, other = (grader.prepare(task, seed) for seed in (2**200, 2**200, 2))
    assert first.data_hash == again.data_hash != other.data_hash
    assert len(pd.read_csv(io.BytesIO(first.train_csv))) == 140
    assert (first.card.train_rows, first.card.public_rows, first.card.private_rows) == (140, 18, 42)
    assert first.features_csv is None
    assert first.private_anchors.full < first.private_anchors.zero


def test_the_datas_seed_is_not_given_to_a_submission(grader):
    seed = 987654321987
    task = grader.prepare(line(), seed)
    code = (
        "import gc\nprint([o.seed for o in gc.get_objects() if type(o).__name__ == 'ModelOrder'])"
    )
    given = int(grader.grade(task, "a.py", code.encode()).report.log.strip("[]\n"))
    assert given not in (seed, seed % 2**31, seed % 2**32)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"data": "def generate(rng):\n    return 1 / 0"}, "data.py: .*line 2. ZeroDivisionError"),
        ({"data": "def generate(rng):\n    return []"}, "data.py: .*returning a DataFrame"),
        ({"reference": "import nothing_here"}, "reference.py: .*ModuleNotFoundError"),
        ({"reference": ""}, "reference.py: There is no code"),
        ({"reference": "def predict(X):\n    return -X.a"}, "no better than a constant"),
    ],
)
def test_an_authors_fault_is_reported_with_its_file(grader, files, words):
    with pytest.raises(AuthorError, match=words):
        grader.prepare(folder(GENERATED, **{"data": GENERATOR, "reference": LINEAR, **files}), 1)


def test_a_task_with_no_reference_gives_metrics_and_no_mark(grader):
    task = grader.prepare(folder(GENERATED, data=GENERATOR), 1)
    result = grader.grade(task, "a.py", LINEAR.encode())
    assert (result.status, result.private.mark) == (Status.SCORED, None)
    assert result.metrics["hidden"]["mse"] < 0.1


def test_the_audit_comes_with_the_prepared_task(grader):
    table = samples.line_table().assign(copy=lambda rows: rows.y * 2)
    task = folder('kind = "regression"\ntarget = "y"\nmetrics = ["mse"]', table, reference=LINEAR)
    assert any(
        "copy" in finding.place + finding.message for finding in grader.prepare(task, 1).findings
    )


@pytest.mark.parametrize(
    ("task", "code"), [(samples.houses, samples.PIPELINE), (samples.species, samples.LOGISTIC)]
)
def test_a_stored_task_grades_as_it_did_before(grader, task, code):
    stored = Prepared.from_bytes(prepared(grader, task).to_bytes())
    assert stored.facts == prepared(grader, task).facts
    before, after = grade(grader, task, code), grader.grade(stored, "work.py", code.encode())
    assert replace(after, seconds=0) == replace(before, seconds=0)
    assert rescore(stored, before) == before


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-50], lambda b: b.replace(b'"format":1', b'"format":9')]
)
def test_a_damaged_or_later_stored_task_is_refused(grader, damage):
    with pytest.raises(ValueError, match="not a"):
        Prepared.from_bytes(damage(prepared(grader, line).to_bytes()))


def test_a_new_metric_and_reference_rescore_as_a_rerun_would(grader):
    old, result = prepared(grader, line), grade(grader, line, ROUGH)
    new = grader.prepare(line(metrics=["mae"], reference=ROUGH), 7, previous=old)
    assert new.dataset is old.dataset
    rerun = grader.grade(new, "work.py", ROUGH.encode())
    assert replace(rescore(new, result), seconds=0) == replace(rerun, seconds=0)
    assert result.private.mark < rerun.private.mark == 1


def test_new_data_needs_the_code_run_again(grader):
    new = grader.prepare(line(), 8, previous=prepared(grader, line))
    with pytest.raises(NeedsRerun):
        rescore(new, grade(grader, line, ROUGH))


def test_a_metric_of_probabilities_cannot_be_had_from_stored_labels(grader):
    task = samples.binary()
    task = replace(task, task=replace(task.task, metrics=("log_loss",)))
    new = grader.prepare(task, 7, previous=prepared(grader, samples.binary))
    with pytest.raises(NeedsRerun):
        rescore(new, grade(grader, samples.binary, samples.LOGISTIC))


def test_a_failure_stays_a_failure_when_rescored(grader):
    failed = grade(grader, line, "1 / 0")
    assert rescore(prepared(grader, line), failed) == failed
