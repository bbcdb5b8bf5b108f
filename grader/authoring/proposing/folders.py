"""The ordinary task folder that a table and its settings make."""

from collections.abc import Mapping

import tomli_w

from grader.authoring.course import TaskFolder
from grader.authoring.proposing.choices import Choices
from grader.authoring.tasks import parse_task
from grader.contract import Kind

DATA_FILE = "data.csv"


def _metrics(choices: Choices) -> list[str]:
    """The deciding metric, and a few more to learn from that ask nothing more of a model."""
    beside = {
        Kind.REGRESSION: ["mae", "r2"],
        Kind.CLASSIFICATION: ["accuracy", "f1_macro" if choices.positive is None else "f1"],
        Kind.CLUSTERING: ["ari"],
        Kind.ANOMALY: ["roc_auc", "average_precision"],
    }
    return list(dict.fromkeys([choices.metric, *beside[choices.kind]]))


def _manifest(title: str, choices: Choices) -> bytes:
    labelled = choices.kind in (Kind.CLASSIFICATION, Kind.ANOMALY)
    keys = {
        "title": title,
        "kind": choices.kind.value,
        "target": choices.target,
        "data": DATA_FILE,
        "metrics": _metrics(choices),
        "positive": choices.positive if labelled else None,
        "split": {key: value for key, value in vars(choices.split).items() if value},
        "limits": {"seconds": choices.seconds},
    }
    return tomli_w.dumps({key: value for key, value in keys.items() if value is not None}).encode()


def folder(
    slug: str, title: str, choices: Choices, data: bytes, texts: Mapping[str, str]
) -> TaskFolder:
    files = {name: text.encode() for name, text in texts.items()}
    return parse_task(slug, {"task.toml": _manifest(title, choices), DATA_FILE: data, **files})
