"""A task made ready to grade: all that is costly, done once. It holds the hidden labels.

`to_bytes` gives JSON and raw arrays under a format number, so any later release can open it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from pydantic import TypeAdapter

from grader.contract import Anchors, Kind, Task, TaskCard
from grader.datasets.dataset import Dataset
from grader.datasets.findings import Finding
from grader.datasets.writing import write_csv
from grader.grading.cases import Cases
from grader.harness import orders, wire
from grader.scoring import predictions
from grader.scoring.scorer import Scorer

FORMAT = 1


@dataclass(frozen=True)
class Facts:
    card: TaskCard
    data_hash: str
    recipe: str  # a hash of all that the data was made from
    run_seed: int  # which submissions may know: it tells nothing of the data's seed
    findings: tuple[Finding, ...] = ()
    private_anchors: Anchors | None = None


_FACTS = TypeAdapter(Facts)


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    facts: Facts
    data: Dataset | Cases
    reference: bytes = b""  # its predictions for the hidden rows

    @property
    def card(self) -> TaskCard:
        return self.facts.card

    @property
    def task(self) -> Task:
        return self.facts.card.task

    @property
    def data_hash(self) -> str:
        return self.facts.data_hash

    @property
    def findings(self) -> tuple[Finding, ...]:
        """The audit, for staff alone: it may quote hidden rows."""
        return self.facts.findings

    @property
    def private_anchors(self) -> Anchors | None:
        return self.facts.private_anchors

    @property
    def train_csv(self) -> bytes:
        """Empty for a function exercise."""
        return self.data.train_csv if isinstance(self.data, Dataset) else b""

    @cached_property
    def features_csv(self) -> bytes | None:
        """The hidden rows without their labels, if the task releases them."""
        return write_csv(self.dataset.hidden_features) if self.task.predictions_file else None

    @property
    def dataset(self) -> Dataset:
        if not isinstance(self.data, Dataset):
            raise TypeError("A function exercise has no dataset.")
        return self.data

    @cached_property
    def scorer(self) -> Scorer:
        reference = predictions.from_bytes(self.reference)[0] if self.reference else None
        return Scorer(self.task, self.dataset, reference)

    @cached_property
    def gapped(self) -> tuple[str, ...]:
        """The features that have gaps in the training rows."""
        features = self.dataset.train_features
        return tuple(features.columns[features.isna().any()])

    # The three messages that carry rows into the sandbox. Only the training rows have labels.

    @cached_property
    def sample_message(self) -> bytes:
        return orders.pack_rows(self.dataset.train_features.iloc[self.dataset.sample])

    @cached_property
    def train_message(self) -> bytes:
        supervised = self.task.kind in (Kind.REGRESSION, Kind.CLASSIFICATION)
        labels = self.dataset.train_labels if supervised else None
        return orders.pack_rows(self.dataset.train_features, labels)

    @cached_property
    def hidden_message(self) -> bytes:
        return orders.pack_rows(self.dataset.hidden_features)

    def to_bytes(self) -> bytes:
        parts = {
            "format": FORMAT,
            "facts": _FACTS.dump_python(self.facts),
            "data": self.data.to_bytes(),
            "reference": self.reference,
        }
        return wire.dumps(parts)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        """Raises ValueError for bytes that are damaged, or come from a later release."""
        parts: Any = wire.loads(content)
        if not isinstance(parts, dict) or parts.get("format") != FORMAT:
            raise ValueError("This is not a prepared task in a format that this release knows.")
        facts = _FACTS.validate_python(parts["facts"])
        holder = Cases if facts.card.task.kind is Kind.FUNCTION else Dataset
        return cls(facts, holder.from_bytes(parts["data"]), parts["reference"])
