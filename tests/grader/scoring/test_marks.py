import numpy as np
import pytest

from grader.contract import AuthorError, Thresholds
from grader.scoring.audit import audit
from tests.grader.scoring.cases import dataset, score, scorer, task

Y = np.array([0, 0, 0, 1, 1] * 30)  # 50 public and 100 private rows, 60% of each in class 0
PRIVATE = np.flatnonzero(np.arange(150) % 3)


def wrong_in(rows):
    predicted = Y.copy()
    predicted[rows] ^= 1
    return predicted


def test_mark_is_linear_from_the_baseline_to_the_reference_less_one_standard_error():
    scoring = scorer("classification", "accuracy", Y, reference=wrong_in(PRIVATE[:10]))
    private = score(scoring, wrong_in(PRIVATE[:25])).private
    full = (0.9 + 1 / 200 - (0.9 * 0.1 / 100 + 1 / 40_000) ** 0.5) / 1.01  # Wilson at z = 1
    assert (private.anchors.zero, private.anchors.reference) == (0.6, 0.9)
    assert private.anchors.full == pytest.approx(full)
    assert private.mark == pytest.approx((0.75 - 0.6) / (full - 0.6))


@pytest.mark.parametrize(("mistakes", "mark"), [(0, 1), (12, 1), (40, 0), (90, 0)])
def test_mark_stays_between_nothing_and_full(mistakes, mark):
    scoring = scorer("classification", "accuracy", Y, reference=wrong_in(PRIVATE[:10]))
    assert score(scoring, wrong_in(PRIVATE[:mistakes])).private.mark == mark


def test_thresholds_mark_a_lower_is_better_metric_with_no_reference():
    y = np.arange(30.0)
    scored = score(scorer("regression", "mae", y, thresholds=Thresholds(5.12345, 1.12345)), y + 2)
    assert scored.private.mark == pytest.approx(3.12345 / 4)
    assert (scored.public.mark, scored.public.anchors.zero) == (0.78, 5.12345)


def test_with_no_reference_there_are_scores_and_no_mark():
    scored = score(scorer("classification", "accuracy", Y), Y)
    assert scored.metrics["private"] == {"accuracy": 1}
    assert scored.public.mark is scored.private.mark is scored.public.anchors.full is None


@pytest.mark.parametrize("reference", [np.zeros(150), 1 - Y, wrong_in(PRIVATE[:38])])
def test_an_empty_span_is_the_authors_error_and_blocks_publishing(reference):
    with pytest.raises(AuthorError, match="no mark can be earned"):
        scorer("classification", "accuracy", Y, reference=reference)
    assert any(blocks for _, blocks in audited(reference))


def audited(reference, **fields):
    read = (
        None if reference is None else scorer("classification", "accuracy", Y).read(reference, 150)
    )
    found = audit(task("classification", "accuracy", **fields), dataset(Y, Y[:40]), read)
    return [(finding.code, finding.blocks) for finding in found if finding.code != "shared_rows"]


@pytest.mark.parametrize(
    ("reference", "thresholds", "expected"),
    [
        (Y, None, []),
        (None, None, [("no_reference", False)]),
        (np.zeros(150), None, [("weak_reference", True)]),
        (
            np.zeros(150),
            Thresholds(0.7, 0.9),
            [("unreachable_full", False), ("weak_reference", False)],
        ),
        (wrong_in(PRIVATE[:32]), None, [("too_few_rows", True)]),
        (wrong_in(np.arange(0, 45, 3)), None, [("too_few_rows", False)]),
        (Y, Thresholds(0.5, 0.9), [("generous_zero", False)]),
        (None, Thresholds(70, 90), [("unreachable_full", True)]),
    ],
)
def test_audit_judges_the_reference_and_the_thresholds(reference, thresholds, expected):
    assert audited(reference, thresholds=thresholds) == expected
