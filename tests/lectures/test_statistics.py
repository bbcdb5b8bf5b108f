import numpy as np
import pytest
from matplotlib.cbook import boxplot_stats
from scipy import stats

from grader.authoring import kit
from grader.authoring.generator import draws
from tests.lectures.worked_answers import UNITS, claims, drawn, earns, right, shows
from tests.lectures.worked_parts import answers, marked, mistake


@pytest.fixture
def plotted(monkeypatch):
    """Each draw with its axes, so that a key is checked against what is really drawn."""
    axes = []
    monkeypatch.setattr(kit, "figure", lambda fig, alt: axes.append(fig.axes[0]) or alt)

    def each(name):
        path = UNITS / f"06-statistics/questions/{name}.py"
        kept = [(draw, axes[-1]) for draw in draws(path, range(12))]
        assert len(kept) > 6
        return kept

    return each


def test_mean_and_median_agree_with_numpy():
    for draw in drawn("mean_and_median_of_a_sample"):
        values = draw["inputs"]["values"]
        assert shows(draw, values)
        assert answers(draw) == pytest.approx([np.mean(values), np.median(values)])


def test_a_standard_deviation_divides_by_n_and_names_the_other_form():
    for draw in drawn("standard_deviation_by_hand"):
        values = draw["inputs"]["values"]
        assert shows(draw, values)
        assert draw["answer"] == pytest.approx(np.std(values))
        assert earns(draw, np.var(values).round(2) ** 0.5)
        assert "n − 1 for n" in mistake(draw, np.std(values, ddof=1))


def test_quartiles_earn_full_marks_by_the_stated_method_and_by_matplotlibs():
    for draw in drawn("quartiles_to_whisker"):
        values = draw["inputs"]["values"]
        q1, q3 = np.percentile(values, [25, 75], method="weibull")
        (box,) = boxplot_stats(values)
        fence = box["q3"] + 1.5 * box["iqr"]
        assert shows(draw, values)
        assert answers(draw) == pytest.approx([q1, q3, q3 - q1, 2.5 * q3 - 1.5 * q1, box["whishi"]])
        assert marked(draw, box["q1"], box["q3"], box["iqr"], fence, box["whishi"]) == [1] * 5


def test_a_covariance_agrees_with_numpy():
    for draw in drawn("covariance_of_pairs"):
        x, y = draw["inputs"].values()
        assert shows(draw, x, y)
        assert draw["answer"] == pytest.approx(np.cov(x, y, ddof=0)[0, 1])


def test_a_correlation_agrees_with_scipy_and_allows_rounded_deviations():
    for draw in drawn("pearson_by_hand"):
        x, y = draw["inputs"].values()
        assert shows(draw, x, y)
        assert draw["answer"] == pytest.approx(stats.pearsonr(x, y).statistic)
        for ddof in (0, 1):
            deviations = np.std([x, y], axis=1, ddof=ddof).round(2)
            assert earns(draw, np.cov(x, y, ddof=ddof)[0, 1] / deviations.prod().round(2))


def test_the_share_is_that_of_the_bars_drawn(plotted):
    for draw, axes in plotted("read_a_histogram"):
        cut = draw["inputs"]["cut"]
        middles = [bar.get_center()[0] for bar in axes.patches]
        times = np.repeat(middles, [bar.get_height() for bar in axes.patches])
        assert f"took {cut} minutes or more" in draw["prompt"]
        assert draw["answer"] == pytest.approx(np.mean(times >= cut))


def test_the_iqr_is_the_length_of_the_box_drawn(plotted):
    for draw, axes in plotted("read_a_box_plot"):
        box = max((line.get_xdata() for line in axes.lines), key=len)
        marks = np.concatenate([line.get_xdata() for line in axes.lines])
        low, q1, _, q3, high, outlier = np.unique(marks)
        assert draw["answer"] == np.ptp(box)
        assert set(marks) <= set(axes.get_xticks())
        assert q1 - 1.5 * np.ptp(box) <= low < high <= q3 + 1.5 * np.ptp(box) < outlier


def test_the_points_drawn_have_the_keyed_correlation(plotted):
    for draw, axes in plotted("read_a_scatter_plot"):
        (key,) = right(draw)
        assert stats.pearsonr(*axes.lines[0].get_data()).statistic == pytest.approx(
            float(key), abs=1e-9
        )


def test_the_heat_map_is_a_possible_one_and_its_strongest_cell_is_the_key(plotted):
    for draw, axes in plotted("read_a_heat_map"):
        names = [label.get_text() for label in axes.get_xticklabels()]
        cells = np.zeros((5, 5))
        for text in axes.texts:
            cells[text.get_position()] = float(text.get_text())
        assert np.linalg.eigvalsh(cells).min() > 0
        assert right(draw) == [names[np.abs(cells[names.index("Yield"), :4]).argmax()]]


def test_a_claim_about_an_outlier_agrees_with_matplotlib():
    for draw in claims("claim_about_an_outlier"):
        q1, q3, x = draw["inputs"].values()
        (box,) = boxplot_stats([q1, q3] * 10 + [x])
        assert shows(draw, q1, q3, x)
        assert draw["answer"] == (x in box["fliers"])
