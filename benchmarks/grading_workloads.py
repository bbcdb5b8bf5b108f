"""The three workloads, each written out as a task's folder with its solution in two forms."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn import datasets
from sklearn.model_selection import train_test_split


@dataclass(frozen=True)
class Workload:
    make: Callable[[], Any]
    hidden_rows: int
    model: str  # code that leaves an unfitted `model`
    kind: str
    metric: str  # what the estimator's own `score` gives
    passes: float  # every grader must find at least this score

    @property
    def script(self) -> str:
        """The same solution, reading and fitting for itself, as the peers need."""
        return (
            f"import pandas as pd\n{self.model}"
            'train = pd.read_csv("train.csv")\n'
            'model.fit(train.drop(columns="y"), train["y"])\n'
        )

    @property
    def test(self) -> list[str]:
        """Statements that score `model` on the hidden rows, for a grader that has no scoring."""
        return [
            "import pandas as pd",
            'hidden = pd.read_csv("hidden.csv")',
            f'assert model.score(hidden.drop(columns="y"), hidden["y"]) > {self.passes}',
        ]

    def write(self, folder: Path) -> None:
        features, labels = self.make()
        table = pd.DataFrame(features).add_prefix("x").round(6).assign(y=labels)
        train, hidden = train_test_split(table, test_size=self.hidden_rows, random_state=0)
        folder.mkdir()
        train.to_csv(folder / "train.csv", index=False)
        hidden.to_csv(folder / "hidden.csv", index=False)
        (folder / "reference.py").write_text(self.model)
        (folder / "task.toml").write_text(
            f'title = "Benchmark"\nkind = "{self.kind}"\ntarget = "y"\n'
            f'train = "train.csv"\nhidden = "hidden.csv"\nmetrics = ["{self.metric}"]\n'
        )


WORKLOADS = {
    "small": Workload(
        lambda: datasets.load_breast_cancer(return_X_y=True),
        hidden_rows=114,
        model=(
            "from sklearn.linear_model import LogisticRegression\n"
            "from sklearn.pipeline import make_pipeline\n"
            "from sklearn.preprocessing import StandardScaler\n"
            "model = make_pipeline(StandardScaler(), LogisticRegression())\n"
        ),
        kind="classification",
        metric="accuracy",
        passes=0.9,
    ),
    "medium": Workload(
        lambda: datasets.make_regression(6_250, 10, noise=10, random_state=0),
        hidden_rows=1_250,
        model=(
            "from sklearn.ensemble import RandomForestRegressor\n"
            "model = RandomForestRegressor(50, random_state=0)\n"
        ),
        kind="regression",
        metric="r2",
        passes=0.7,
    ),
    "large": Workload(
        lambda: datasets.make_classification(125_000, 20, n_informative=10, random_state=0),
        hidden_rows=25_000,
        model=(
            "from sklearn.ensemble import HistGradientBoostingClassifier\n"
            "model = HistGradientBoostingClassifier(random_state=0)\n"
        ),
        kind="classification",
        metric="accuracy",
        passes=0.85,
    ),
}
