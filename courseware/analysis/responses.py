"""What students answered to one part of a question, and whether that casts doubt on its key.

Students are ranked by the rest of their paper, so a wrong key can't hide by lowering the rank of
those who knew better. Pure rules.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil, sqrt
from statistics import fmean
from typing import NamedTuple

from courseware.analysis.findings import Choice, Doubt, PartFindings
from courseware.analysis.measures import discrimination
from grader import questions
from grader.questions.contract import Raw
from grader.questions.quoting import literal

ENOUGH = 10  # answers, below which no key is doubted
NEARLY_ALL = 0.9
MAX_TYPED = 8  # different answers listed, besides the options offered
RIGHT, OTHER = "The right answer", "Another wrong answer"


class Response(NamedTuple):
    rest: float  # the share earned on the rest of the paper
    right: bool
    words: str  # empty where variants differ, so that answers can't be compared
    picked: tuple[str, ...]
    offered: dict[str, bool]  # the options, and whether each is right


def responses(
    variant: questions.Variant, seed: int, raw: Raw, rest: float, generated: bool
) -> Iterator[tuple[int, Response]]:
    """By section, for each that was answered and has a key."""
    key = questions.solution(variant, seed).raw
    marked = questions.mark(variant, seed, raw).sections
    described = questions.described(variant, seed, raw)
    for index, section in enumerate(questions.form(variant, seed)):
        marking, words = marked[index], described[index]
        if marking.credit is None or not words:
            continue
        right, field = marking.credit == 1, section.fields[0]
        if generated:
            named = tuple(map(literal, marking.mistakes))
            yield index, Response(rest, right, "", (RIGHT,) if right else named or (OTHER,), {})
        elif field.control in ("radio", "checkbox"):
            ticked, keys = (given[field.name].strip().split(",") for given in (raw, key))
            picked = tuple(option.label for option in field.options if option.value in ticked)
            offered = {option.label: option.value in keys for option in field.options}
            yield index, Response(rest, right, words, picked, offered)
        else:
            yield index, Response(rest, right, words, (words,), {})


def _thirds(given: Sequence[Response]) -> tuple[list[Response], list[Response]]:
    """The weakest and the strongest. Those tied at an edge are all taken."""
    ranks, size = sorted(each.rest for each in given), ceil(len(given) / 3)
    low, high = ranks[size - 1], ranks[-size]
    return [r for r in given if r.rest <= low], [r for r in given if r.rest >= high]


def doubt(given: Sequence[Response]) -> Doubt | None:
    """Most strong students miss it, in a way that a hard question would not explain."""
    if len(given) < ENOUGH:
        return None
    weak, strong = _thirds(given)
    missed = [each for each in strong if not each.right]
    if 2 * len(missed) <= len(strong):
        return None
    instead, agreed = Counter(each.words for each in missed).most_common(1)[0]
    agreeing = bool(instead) and 2 * agreed > len(strong)
    no_better = fmean(r.right for r in strong) <= fmean(r.right for r in weak)
    slope = discrimination([float(r.right) for r in given], [r.rest for r in given]) or 0
    backwards = slope <= -2 / sqrt(len(given))
    if (agreeing and no_better) or backwards or len(missed) >= NEARLY_ALL * len(strong):
        return Doubt(len(strong), len(missed), instead * agreeing, agreed * agreeing)
    return None


def part_findings(number: int, given: Sequence[Response]) -> PartFindings:
    counts = Counter(label for each in given for label in each.picked)
    strong = Counter(label for each in _thirds(given)[1] for label in each.picked)
    offered = {label: right for each in given for label, right in each.offered.items()}
    right = {label for each in given if each.right for label in each.picked}
    typed = [label for label, _ in counts.most_common() if label not in offered][:MAX_TYPED]
    choices = [
        Choice(label, label in right or offered.get(label, False), counts[label], strong[label])
        for label in (*offered, *typed)
    ]
    choices.sort(key=lambda choice: (-choice.count, choice.label))
    return PartFindings(number, len(given), tuple(choices), doubt(given))
