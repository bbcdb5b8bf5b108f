"""What the grader tells the harness. Orders only travel inward, so they may be pickled."""

import pickle
from dataclasses import dataclass
from typing import Any

import pandas as pd

from grader.contract import Kind
from grader.harness import wire
from grader.harness.source import Program
from grader.sandbox.channel import Channel

GO_ON = b"go on"
TRAIN_FILE = "train.csv"
LIBRARIES_VARIABLE = "HELDOUT_WARM_LIBRARIES"  # the operator's own, for the parent to import


@dataclass(frozen=True)
class Order:
    program: Program
    seed: int
    forbid: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ModelOrder(Order):
    kind: Kind
    target: str
    probabilities: bool  # some metric wants them
    check: bool  # try awkward rows too
    gapped: tuple[str, ...] = ()  # the features that have gaps in the training rows


@dataclass(frozen=True, kw_only=True)
class FunctionOrder(Order):
    function: str
    quiet: bool  # the file's own output was shown in the run of an earlier function


@dataclass(frozen=True, kw_only=True)
class GenerateOrder(Order):
    table: bool  # a DataFrame is expected, not cases for functions
    entropy: int


def pack(value: object) -> bytes:
    return pickle.dumps(value, protocol=pickle.HIGHEST_PROTOCOL)


def pack_rows(features: pd.DataFrame, labels: pd.Series[Any] | None = None) -> bytes:
    """Rows are numbered afresh: their places in the author's file could give away their labels."""
    renumbered = None if labels is None else labels.reset_index(drop=True)
    return pack((features.reset_index(drop=True).copy(), renumbered))


def take(channel: Channel) -> Any:
    return pickle.loads(channel.receive())


def reply(channel: Channel, step: str, **fields: object) -> None:
    channel.send(wire.dumps({"step": step, **fields}))


def report_and_wait(channel: Channel, step: str) -> None:
    """Go on only once the grader has heard. It reads nothing from a run that has broken a limit,
    so code that ran ahead would have its fault put down to an earlier step."""
    reply(channel, step)
    channel.receive()
