"""The metrics' formulas. Each takes a Comparison and gives an Estimate."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from grader.scoring.catalogue import METRICS
from grader.scoring.comparison import Comparison
from grader.scoring.intervals import Estimate


@cache
def formula(key: str) -> Callable[[Comparison], Estimate]:
    module = import_module(f"{__name__}.{METRICS[key].module}")
    found: Callable[[Comparison], Estimate] = getattr(module, key)
    return found
