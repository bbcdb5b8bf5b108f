"""From a student's cells to their total and final mark. Pure rules, in exact arithmetic.

A category turns its cells into a share, and the share into the points that it is worth. Work with
no mark yet adds nothing yet, so a total is what the student has secured. Excused work is left out
of the share; a category that is wholly excused is left out, and the others are scaled up to match.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, floor
from operator import attrgetter

from courseware.exact import rounded, summed
from courseware.gradebook.cells import ZERO, Cell, State
from courseware.gradebook.dropping import best_share
from grader.authoring.scheme import Category, Scheme

ONE = Fraction(1)
UNDONE = frozenset({State.NOT_YET, State.UNDER_WAY})


@dataclass(frozen=True)
class Group:
    """A category with the columns that are in it."""

    category: Category
    keys: tuple[str, ...]
    worth: Fraction  # what a full share gives, before any cap

    @cached_property
    def most(self) -> Fraction:
        return min(self.worth, Fraction(self.category.cap)) if self.category.cap else self.worth


@dataclass(frozen=True)
class Subtotal:
    group: Group
    share: Fraction | None  # None when it is all excused
    points: Fraction
    dropped: frozenset[str]
    states: frozenset[State]  # of the cells that carry points
    provisional: bool

    @property
    def per_cent(self) -> Fraction:
        return (self.share or ZERO) * 100

    @property
    def short(self) -> bool:
        """Below its threshold, as shown: 9.996 is shown as 10, and so reaches 10."""
        needed = self.group.category.pass_at
        return needed is not None and self.share is not None and rounded(self.points) < needed

    @property
    def cell(self) -> Cell:
        if self.share is None:
            return Cell(State.EXCUSED, self.group.most)
        return _cell_of(self.states, self.group.most, self.points, self.provisional)


@dataclass(frozen=True)
class Total:
    subtotals: tuple[Subtotal, ...]
    cell: Cell
    scale: Fraction  # above 1 when it makes up for an excused category

    @property
    def waiting(self) -> bool:
        return self.cell.state is State.WAITING

    @property
    def unfinished(self) -> bool:
        """Some required work can still be done, or is yet to be set."""
        required = (part for part in self.subtotals if not part.group.category.bonus)
        return any(part.states & UNDONE for part in required)


@dataclass(frozen=True)
class Final:
    mark: Fraction
    possible: Fraction
    label: str = ""
    passed: bool | None = None  # None when the scheme has no threshold


def _cell_of(
    states: frozenset[State], possible: Fraction, earned: Fraction, provisional: bool
) -> Cell:
    if State.WAITING in states:
        return Cell(State.WAITING, possible, earned, provisional)
    if State.MARKED in states or State.MISSING in states:
        return Cell(State.MARKED, possible, earned, provisional)
    return Cell(State.EXCUSED if states == {State.EXCUSED} else State.NOT_YET, possible)


def groups_of(
    scheme: Scheme, members: Sequence[tuple[Category, Mapping[str, Fraction]]]
) -> list[Group]:
    """From each category with its columns' points, by key."""
    weights = sum(Fraction(category.weight or 0) for category, _ in members)

    def worth(category: Category, points: list[Fraction]) -> Fraction:
        if category.weight:
            return Fraction(scheme.out_of) * Fraction(category.weight) / weights
        if category.points:
            return Fraction(category.points)
        return sum(sorted(points)[min(category.drop_lowest, len(points) - 1) :], ZERO)

    return [
        Group(category, tuple(columns), worth(category, [p for p in columns.values() if p]))
        for category, columns in members
    ]


def maximum(groups: Sequence[Group]) -> Fraction:
    return summed(group.most for group in groups if not group.category.bonus)


def subtotal(group: Group, cells: Mapping[str, Cell]) -> Subtotal:
    category = group.category
    carrying = counted = {key: cell for key in group.keys if (cell := cells[key]).possible}
    states = frozenset([cell.state for cell in carrying.values()])
    if State.EXCUSED in states:
        counted = {key: cell for key, cell in carrying.items() if cell.state is not State.EXCUSED}
    if not carrying:
        states = frozenset({State.NOT_YET} if group.worth else ())
    if not counted:
        return Subtotal(group, None if carrying else ZERO, ZERO, frozenset(), states, False)
    marks = [
        (ZERO if (mark := cell.mark) is None else mark, cell.possible) for cell in counted.values()
    ]
    if category.equal:
        marks = [(earned / possible, ONE) for earned, possible in marks]
    share, places = best_share(marks, category.drop_lowest)
    dropped = frozenset(map(list(counted).__getitem__, places))
    provisional = any(map(attrgetter("provisional"), counted.values()))
    points = min(share * group.worth, group.most)
    return Subtotal(group, share, points, dropped, states, provisional)


def total(groups: Sequence[Group], cells: Mapping[str, Cell]) -> Total:
    parts = tuple(subtotal(group, cells) for group in groups)
    possible = maximum(groups)
    scale, points = ONE, [part.points for part in parts]
    if possible and any(part.share is None for part in parts):
        reachable = maximum([part.group for part in parts if part.share is not None])
        if not reachable:
            return Total(parts, Cell(State.EXCUSED, possible), ONE)
        scale = possible / reachable
        points = [p.points * (1 if p.group.category.bonus else scale) for p in parts]
    earned = summed(points)
    states = frozenset(state for part in parts for state in part.states)
    cell = _cell_of(states, possible, earned, any(part.provisional for part in parts))
    return Total(parts, cell, scale)


def final(scheme: Scheme, reached: Total) -> Final:
    """Thresholds and labels judge the rounded total, before the cap."""
    step = Fraction(scheme.round_to)
    steps = (reached.cell.earned or ZERO) / step
    whole = {"nearest": floor(steps + Fraction(1, 2)), "up": ceil(steps), "down": floor(steps)}
    mark = whole[scheme.rounding] * step
    passed = None
    if scheme.pass_at or any(category.pass_at for category in scheme.categories):
        short = any(part.short for part in reached.subtotals)
        passed = not short and mark >= Fraction(scheme.pass_at or 0)
    earned = [(each.at, each.label) for each in scheme.labels if Fraction(each.at) <= mark]
    label = scheme.fail_label if passed is False else max(earned, default=(0, ""))[1]
    if scheme.cap:
        cap = Fraction(scheme.cap)
        return Final(min(mark, cap), min(reached.cell.possible, cap), label, passed)
    return Final(mark, reached.cell.possible, label, passed)
