"""Every metric, described without importing NumPy.

To add one, write a function named after its key in a module of `grader.scoring.metrics` and add
a line here. Task files, baselines, marks and the conformance tests all follow this table.
"""

from dataclasses import dataclass

from grader.contract import Kind, Task


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    module: str  # of grader.scoring.metrics
    kinds: tuple[Kind, ...]
    higher_is_better: bool = True
    needs_probabilities: bool = False  # in a classification task; an anomaly task gives scores
    needs_positive: bool = False  # two classes, one of them named as positive
    needs_target: bool = True
    decides: bool = True  # may come first, and so decide the mark

    @property
    def phrase(self) -> str:
        """The label as it is written inside a sentence."""
        return self.label[0].lower() + self.label[1:] if self.label[1].islower() else self.label

    @property
    def perfect(self) -> float:
        return 1.0 if self.higher_is_better else 0.0

    def gain(self, score: float, over: float) -> float:
        """How much better `score` is than `over`; negative when it is worse."""
        return score - over if self.higher_is_better else over - score


_NUMBERS = (Kind.REGRESSION,)
_CLASSES = (Kind.CLASSIFICATION,)
_RANKED = (Kind.CLASSIFICATION, Kind.ANOMALY)
_CLUSTERS = (Kind.CLUSTERING,)

METRICS: dict[str, Metric] = {
    metric.key: metric
    for metric in (
        Metric("mse", "MSE", "regression", _NUMBERS, higher_is_better=False),
        Metric("rmse", "RMSE", "regression", _NUMBERS, higher_is_better=False),
        Metric("mae", "MAE", "regression", _NUMBERS, higher_is_better=False),
        Metric("r2", "R²", "regression", _NUMBERS),
        Metric("rae", "Relative absolute error", "regression", _NUMBERS, higher_is_better=False),
        Metric("rse", "Relative squared error", "regression", _NUMBERS, higher_is_better=False),
        Metric("accuracy", "Accuracy", "classification", _CLASSES),
        Metric(
            "precision", "Precision", "classification", _CLASSES, needs_positive=True, decides=False
        ),
        Metric("recall", "Recall", "classification", _CLASSES, needs_positive=True, decides=False),
        Metric("f1", "F1", "classification", _CLASSES, needs_positive=True),
        Metric("f1_macro", "Macro F1", "classification", _CLASSES),
        Metric("f1_weighted", "Weighted F1", "classification", _CLASSES),
        Metric("balanced_accuracy", "Balanced accuracy", "classification", _CLASSES),
        Metric(
            "log_loss",
            "Log loss",
            "probabilities",
            _CLASSES,
            higher_is_better=False,
            needs_probabilities=True,
        ),
        Metric("roc_auc", "ROC AUC", "probabilities", _RANKED, needs_probabilities=True),
        Metric(
            "average_precision",
            "Average precision",
            "probabilities",
            _RANKED,
            needs_probabilities=True,
            needs_positive=True,
        ),
        Metric("ari", "Adjusted Rand index", "clustering", _CLUSTERS),
        Metric("silhouette", "Silhouette", "clustering", _CLUSTERS, needs_target=False),
    )
}


def needs_probabilities(task: Task) -> bool:
    """Whether a submission to this task must have `predict_proba`."""
    return task.kind is Kind.CLASSIFICATION and any(
        METRICS[key].needs_probabilities for key in task.metrics
    )
