"""Checked predictions, their stored form, and the error for unusable ones."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from grader.datasets.packing import pack, unpack

_TAG = b"HOPRED01"


class PredictionError(ValueError):
    """Predictions that can't be scored.

    `message` says what came. Predictions can spell out hidden features, so after the open phase
    only `sealed` may be shown: it depends on the task and the code alone. `str` gives that form.
    """

    def __init__(self, code: str, sealed: str, message: str) -> None:
        super().__init__(code, sealed, message)
        self.code = code
        self.sealed = sealed
        self.message = message

    def __str__(self) -> str:
        return self.sealed


def refusal(code: str, fault: str, came: str, expected: str, fix: str) -> PredictionError:
    """Only `came` may depend on the predictions."""
    advice = f"Expected {expected}. {fix}"
    return PredictionError(code, f"{fault}. {advice}", f"{fault}: {came}. {advice}")


@dataclass(frozen=True, eq=False)
class Predictions:
    values: NDArray[Any]  # numbers, anomaly scores, or the codes of classes or clusters
    probabilities: NDArray[np.float64] | None = None  # a column for each class's code

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: NDArray[np.intp]) -> Self:
        chances = self.probabilities
        return type(self)(self.values[rows], None if chances is None else chances.take(rows, 0))


def to_bytes(hidden: Predictions, train: Predictions | None = None) -> bytes:
    arrays = {}
    for name, part in (("hidden", hidden), ("train", train)):
        if part is not None:
            values = part.values
            is_codes = values.dtype.kind == "i"
            arrays[name] = values.astype(np.min_scalar_type(values.max())) if is_codes else values
            if part.probabilities is not None:
                arrays[f"{name}_probabilities"] = part.probabilities
    return pack(_TAG, None, arrays)


def from_bytes(content: bytes) -> tuple[Predictions, Predictions | None]:
    """The hidden and the training predictions. Raises `packing.FormatError` for other bytes."""
    _, arrays = unpack(_TAG, content)

    def part(name: str) -> Predictions:
        values = arrays[name]
        return Predictions(
            values.astype(np.intp) if values.dtype.kind == "u" else values,
            arrays.get(f"{name}_probabilities"),
        )

    return part("hidden"), part("train") if "train" in arrays else None
