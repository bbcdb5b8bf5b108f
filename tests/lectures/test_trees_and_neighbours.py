import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from tests.lectures.worked_answers import claims, drawn, earns, right, shows


def impurity(counts):
    y = np.repeat(range(len(counts)), counts)
    return DecisionTreeClassifier().fit(np.zeros((len(y), 1)), y).tree_.impurity[0]


def by_hand(counts):
    shares = (np.array(counts) / sum(counts)).round(3)
    return 1 - (shares**2).round(3).sum()


def test_a_nodes_gini_impurity_is_scikit_learns():
    for draw in drawn("gini_of_a_node"):
        counts = draw["inputs"]["counts"]
        assert shows(draw, counts)
        assert draw["answer"] == pytest.approx(impurity(counts))
        assert earns(draw, by_hand(counts))


def test_the_best_split_and_its_impurity_are_those_of_a_scikit_learn_stump():
    for draw in drawn("best_split_by_gini"):
        splits, asked, names = draw["inputs"].values()
        weighted, pick = draw["parts"]
        x = np.transpose([np.repeat([1, 0, 1, 0], [a, c, b, d]) for a, b, c, d in splits])
        y = np.arange(len(x)) < splits[0][0] + splits[0][2]
        stump = DecisionTreeClassifier(max_depth=1)
        assert shows(draw, splits)
        assert right(pick) == [names[stump.fit(x, y).tree_.feature[0]]]
        tree = stump.fit(x[:, [asked]], y).tree_
        assert names[asked] in weighted["prompt"]
        assert weighted["answer"] == pytest.approx(
            np.average(tree.impurity[1:], weights=tree.n_node_samples[1:])
        )
        children = [splits[asked][:2], splits[asked][2:]]
        assert earns(draw, sum(round(sum(c) / len(y) * by_hand(c), 3) for c in children), part=0)


def test_the_neighbours_and_their_vote_are_scikit_learns():
    for draw in drawn("knn_vote"):
        points, labels, new, k = draw["inputs"].values()
        model = KNeighborsClassifier(k).fit(points, labels)
        nearest = sorted(model.kneighbors([new], return_distance=False)[0])
        assert shows(draw, k, points, new)
        for (x, y), label in zip(points, labels, strict=True):
            assert f"| {x} | {y} | {label} |" in draw["prompt"]
        assert right(draw["parts"][0]) == [f"Row {'ABCDEFG'[i]}" for i in nearest]
        assert right(draw["parts"][1]) == model.predict([new]).tolist()


def test_a_claim_that_a_node_is_purer_agrees_with_scikit_learn():
    for draw in claims("gini_comparison_claim"):
        first, second = draw["inputs"]["nodes"]
        assert shows(draw, first, second)
        assert draw["answer"] == (impurity(first) < impurity(second))
