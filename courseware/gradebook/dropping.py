"""Which marks to drop. The lowest percentage is not always the one that helps most.

Of 0/1, 40/100 and 10/10, dropping 0/1 leaves 45%, and dropping 40/100 leaves 91%. So the choice is
made by Dinkelbach's method: given a share s that can be reached, keep the marks with the largest
earned - s * possible. They reach at least s, and when they reach no more, nothing does. It takes
a few rounds, in whole numbers.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm


def best_share(marks: Sequence[tuple[Fraction, Fraction]], drop: int) -> tuple[Fraction, set[int]]:
    """Of pairs of earned and possible, the latter above 0: the share, and the places dropped.

    One mark is always kept.
    """
    ratios = [number.as_integer_ratio() for mark in marks for number in mark]
    unit = lcm(*{denominator for _, denominator in ratios})
    whole = [numerator * (unit // denominator) for numerator, denominator in ratios]
    earned, possible = whole[::2], whole[1::2]
    drop = min(drop, len(marks) - 1)
    top, bottom = all_earned, all_possible = sum(earned), sum(possible)
    dropped: list[int] = []
    while drop:
        gains = [e * bottom - top * p for e, p in zip(earned, possible, strict=True)]
        dropped = sorted(range(len(marks)), key=gains.__getitem__)[:drop]
        kept_earned = all_earned - sum(earned[place] for place in dropped)
        kept_possible = all_possible - sum(possible[place] for place in dropped)
        if kept_earned * bottom == top * kept_possible:
            break
        top, bottom = kept_earned, kept_possible
    return Fraction(top, bottom), set(dropped)
