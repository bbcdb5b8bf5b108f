"""The cases of a function exercise: arguments, and what the reference returned for them."""

import hashlib
import math
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from grader.contract import AuthorError, Problem
from grader.harness import wire
from grader.harness.values import spell

EXAMPLES = 3
MAX_CASES = 1000  # for each function
PARTS = ("examples", "public", "private")
RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-9

ByPart = dict[str, list[Any]]


@dataclass(frozen=True)
class Cases:
    arguments: dict[str, ByPart]  # by function
    expected: dict[str, ByPart] = field(default_factory=dict)

    @property
    def hash(self) -> str:
        return hashlib.sha256(wire.dumps(self.arguments)).hexdigest()

    def count(self, part: str) -> int:
        return sum(len(parts[part]) for parts in self.arguments.values())

    def to_bytes(self) -> bytes:
        return wire.dumps(asdict(self))

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(**wire.loads(content))


def split(made: Any, functions: tuple[str, ...], public: float, file: str) -> Cases:
    """Check what `generate` made. The public cases are spread evenly through the hidden ones."""
    problems = [Problem(file, name, fault) for name in functions if (fault := _fault(made, name))]
    if problems:
        raise AuthorError(*problems)
    arguments = {}
    for name in functions:
        hidden = made[name][EXAMPLES:]
        shown = min(max(round(len(hidden) * public), 1), len(hidden) - 1)
        chosen = {n * len(hidden) // shown for n in range(shown)}
        arguments[name] = {
            "examples": made[name][:EXAMPLES],
            "public": [case for n, case in enumerate(hidden) if n in chosen],
            "private": [case for n, case in enumerate(hidden) if n not in chosen],
        }
    return Cases(arguments)


def _fault(made: Any, name: str) -> str:
    cases = made.get(name) if isinstance(made, dict) else None
    if not isinstance(cases, list) or not EXAMPLES + 2 <= len(cases) <= MAX_CASES:
        return (
            f"generate(rng) must give this function a list of {EXAMPLES + 2} to {MAX_CASES} cases"
        )
    if not all(isinstance(case, list) for case in cases):
        return "each case must be a tuple of arguments, such as (y,) for one"
    return ""


def agree(actual: Any, expected: Any) -> bool:
    """Compare two plain results. Recursion follows `expected`, whose depth is bounded."""
    if isinstance(expected, list):
        same_length = isinstance(actual, list) and len(actual) == len(expected)
        return same_length and all(map(agree, actual, expected, strict=True))
    if isinstance(expected, dict):
        same_keys = isinstance(actual, dict) and actual.keys() == expected.keys()
        return same_keys and all(agree(actual[key], expected[key]) for key in expected)
    if not isinstance(expected, int | float):
        return type(actual) is type(expected) and bool(actual == expected)
    if isinstance(actual, int) and (isinstance(expected, int) or abs(actual) >= 2**63):
        return actual == expected
    return isinstance(actual, int | float) and (
        math.isclose(actual, expected, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
        or (math.isnan(actual) and math.isnan(expected))
    )


def unusable(expected: ByPart) -> str:
    """Why a reference's results can't tell a right function from a wrong one, if they can't."""
    first, *rest = (value for part in expected.values() for value in part)
    if any(map(_is_opaque, (first, *rest))):
        return "it must return numbers, text, or lists, tuples, arrays, sets or dicts of them"
    if all(agree(value, first) for value in rest):
        return f"it returns {spell(first)} for every case, so a constant would earn full marks"
    return ""


def _is_opaque(value: Any) -> bool:
    if isinstance(value, dict):
        return "other" in value or any(map(_is_opaque, value.values()))
    return isinstance(value, list) and any(map(_is_opaque, value))
