"""Finding near-identical programs, without comparing every pair.

copydetect reduces code to tokens, so that new names, comments and spacing change nothing, and
hashes each run of them. Runs in the starter code, or in much of the class, are nobody's own.

An index of winnowed hashes proposes the pairs. Under each hash a program meets only the few before
it, and a rare hash counts for more, so each program gets a few candidates whatever the size of the
class. Only those are compared in full.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest

import numpy as np
from copydetect.utils import filter_code, hashed_kgrams, winnow  # type: ignore[import-untyped]
from numpy.typing import NDArray

from courseware.analysis.findings import Likeness

RUN = 25  # characters of reduced code
WINDOW = 8
MIN_SHARED = 60  # runs: a model of two lines has only so many spellings
ALIKE = 0.8  # of the shorter program's own runs
COMMON_SHARE, COMMON_COUNT = 0.25, 10  # a run in more programs than both is common knowledge
CANDIDATES = 5
MAX_CODE = 30_000  # characters compared
_IMPORT = re.compile(r"^[ \t]*(?:from [\w.]+ )?import .*$", re.MULTILINE)

Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Program:
    submission: int
    authors: frozenset[int]  # programs that share one are never paired
    code: str


@dataclass(frozen=True)
class _Runs:
    hashes: Numbers  # of the run that starts at each character of the reduced code
    lines: Numbers  # that each of those characters came from

    def lines_with(self, shared: Numbers) -> tuple[int, ...]:
        covered = np.convolve(np.isin(self.hashes, shared), np.ones(RUN)) > 0
        return tuple(np.unique(self.lines[covered]).tolist())


def _runs(code: str) -> _Runs:
    kept = _IMPORT.sub("", code[:MAX_CODE])
    body = kept.lstrip("\n")  # as the lexer would, without saying so
    reduced, offsets = filter_code(body, "", "python")
    places = np.arange(len(reduced))
    steps = np.searchsorted(offsets[:, 0], places).clip(max=len(offsets) - 1)
    origins = places + np.maximum.accumulate(offsets[:, 1])[steps] + len(kept) - len(body)
    breaks = [found.start() for found in re.finditer("\n", kept)]
    lines = np.searchsorted(breaks, origins).astype(np.int64) + 1
    return _Runs(hashed_kgrams(reduced, RUN).astype(np.int64), lines)


def _own(runs: Sequence[_Runs], starters: Sequence[str]) -> list[Numbers]:
    distinct = [np.unique(each.hashes) for each in runs]
    hashes, holders = np.unique(np.concatenate(distinct), return_counts=True)
    common = hashes[holders > max(COMMON_COUNT, COMMON_SHARE * len(runs))]
    ignored = np.unique(np.concatenate([common, *(_runs(code).hashes for code in starters)]))
    return [np.setdiff1d(each, ignored, assume_unique=True) for each in distinct]


def candidates(keys: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
    """Pairs of places in `keys`, at most CANDIDATES for each."""
    holders: dict[int, list[int]] = defaultdict(list)
    for place, held in enumerate(keys):
        votes: dict[int, float] = defaultdict(float)
        for key in held:
            earlier = holders[key]
            for other in earlier[-CANDIDATES:]:
                votes[other] += 1 / len(earlier)
            earlier.append(place)
        yield from ((other, place) for other in nlargest(CANDIDATES, votes, key=votes.__getitem__))


def alike(programs: Sequence[Program], starters: Sequence[str]) -> list[Likeness]:
    """The most alike first."""
    if not programs:
        return []
    runs = [_runs(program.code) for program in programs]
    own = _own(runs, starters)
    keys: list[list[int]] = [
        np.intersect1d(winnow(each.hashes, WINDOW)[0], mine).tolist()
        if len(mine) >= MIN_SHARED
        else []
        for each, mine in zip(runs, own, strict=True)
    ]
    found = []
    for a, b in candidates(keys):
        shared = np.intersect1d(own[a], own[b], assume_unique=True)
        share = len(shared) / min(len(own[a]), len(own[b]))
        apart = programs[a].authors.isdisjoint(programs[b].authors)
        if apart and len(shared) >= MIN_SHARED and share >= ALIKE:
            lines = runs[a].lines_with(shared), runs[b].lines_with(shared)
            found.append(Likeness(programs[a].submission, programs[b].submission, share, *lines))
    return sorted(found, key=lambda pair: (-pair.share, -len(pair.first_lines), pair.first))
