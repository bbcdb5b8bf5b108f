"""A task's rows, split and ready to grade on."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from grader.contract import Column
from grader.datasets.packing import Arrays, pack, pack_frame, unpack, unpack_frame

_TAG = b"HODATA01"


@dataclass(frozen=True, eq=False)
class Dataset:
    train_csv: bytes
    train_features: pd.DataFrame
    train_labels: pd.Series[Any] | None
    hidden_features: pd.DataFrame  # public and private rows shuffled together, or in time order
    hidden_labels: pd.Series[Any] | None
    public: NDArray[np.bool_]  # over the hidden rows
    sample: NDArray[np.int64]  # the training rows that the open phase predicts, in order

    @cached_property
    def hash(self) -> str:
        """Differs whenever a row, a label or the split does."""
        digest = hashlib.sha256()
        for name, array in self._arrays().items():
            digest.update(f"{name}:{array.nbytes}:".encode())
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def columns(self) -> tuple[Column, ...]:
        """The training features, described for the task's page."""
        return tuple(
            Column(
                str(name),
                str(column.dtype),
                int(column.isna().sum()),
                tuple(_example(value) for value in column.dropna().head(1000).unique()[:3]),
            )
            for name, column in self.train_features.items()
        )

    def to_bytes(self) -> bytes:
        return pack(_TAG, self.hash, self._arrays())

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        """Raises `packing.FormatError` for damaged bytes or another version's."""
        digest, arrays = unpack(_TAG, content)

        def labels(name: str) -> pd.Series[Any] | None:
            return unpack_frame(arrays[name].data).iloc[:, 0] if name in arrays else None

        dataset = cls(
            arrays["train_csv"].tobytes(),
            unpack_frame(arrays["train_features"].data),
            labels("train_labels"),
            unpack_frame(arrays["hidden_features"].data),
            labels("hidden_labels"),
            arrays["public"].copy(),
            arrays["sample"].copy(),
        )
        vars(dataset)["hash"] = digest
        return dataset

    def _arrays(self) -> Arrays:
        blobs = {"train_csv": self.train_csv}
        for name in ("train_features", "train_labels", "hidden_features", "hidden_labels"):
            if (part := getattr(self, name)) is not None:
                blobs[name] = pack_frame(pd.DataFrame(part))
        arrays = {name: np.frombuffer(blob, np.uint8) for name, blob in blobs.items()}
        return {**arrays, "public": self.public, "sample": self.sample}


def _example(value: object) -> str:
    text = f"{value:.6g}" if isinstance(value, float) else str(value)
    return text if len(text) <= 60 else text[:59] + "…"
