"""A course's columns of marks, and the category that each is in."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from courseware.assessments.listing import assessments_of
from courseware.assessments.models import Assessment, Purpose
from courseware.courses.models import Course
from courseware.gradebook import totals
from courseware.gradebook.models import HandColumn, hand_key
from grader.authoring.scheme import Category, Scheme

EVERYTHING = Category(title="Graded work")  # stands in where a scheme has no categories


@dataclass(frozen=True)
class Column:
    key: str
    title: str
    possible: Fraction
    source: Assessment | HandColumn

    @property
    def is_hand_entered(self) -> bool:
        return isinstance(self.source, HandColumn)

    @property
    def is_live(self) -> bool:
        """An assessment that is not published counts for nobody."""
        return isinstance(self.source, HandColumn) or self.source.published


def columns_of(course: Course, assessments: Iterable[Assessment] | None = None) -> list[Column]:
    """All graded work, published or not, and then the hand-entered columns."""
    listed = assessments_of(course) if assessments is None else assessments
    graded = [each for each in listed if each.purpose != Purpose.PRACTICE]
    by_hand = course.hand_columns.filter(removed=False)
    return [
        *(Column(each.slug, each.title, Fraction(each.points), each) for each in graded),
        *(Column(hand_key(each.id), each.title, Fraction(each.points), each) for each in by_hand),
    ]


def is_uncounted(scheme: Scheme, column: Column) -> bool:
    """Left out of the total on purpose."""
    source = column.source
    return not source.counts if isinstance(source, HandColumn) else source.slug in scheme.uncounted


def category_of(scheme: Scheme, column: Column) -> Category | None:
    source = column.source
    if is_uncounted(scheme, column):
        return None
    if not scheme.categories:
        return EVERYTHING
    if isinstance(source, HandColumn):
        return next((c for c in scheme.categories if c.title == source.category), None)
    by_name = [c for c in scheme.categories if source.slug in c.assessments]
    return next(
        iter(by_name or (c for c in scheme.categories if source.purpose in c.purposes)), None
    )


@dataclass(frozen=True)
class Layout:
    scheme: Scheme
    columns: list[Column]  # those that are live, category by category
    groups: list[totals.Group]
    strays: list[Column]  # in no category, and not by choice
    hidden: list[Column]  # not published

    @property
    def possible(self) -> Fraction:
        return totals.maximum(self.groups)

    @property
    def empty(self) -> list[Category]:
        """Required categories with no points to earn."""
        carrying = {column.key for column in self.columns if column.possible}
        empty = (group.category for group in self.groups if carrying.isdisjoint(group.keys))
        return [category for category in empty if not category.bonus]


def layout_of(course: Course, assessments: Iterable[Assessment] | None = None) -> Layout:
    scheme, columns = Scheme.model_validate(course.scheme), columns_of(course, assessments)
    homes = [(column, category_of(scheme, column)) for column in columns if column.is_live]
    members = [
        (category, [column for column, home in homes if home is category])
        for category in scheme.categories or [EVERYTHING]
    ]
    outside = [column for column, home in homes if home is None]
    return Layout(
        scheme,
        [*(column for _, inside in members for column in inside), *outside],
        totals.groups_of(scheme, [(c, {x.key: x.possible for x in xs}) for c, xs in members]),
        strays=[column for column in outside if not is_uncounted(scheme, column)],
        hidden=[column for column in columns if not column.is_live],
    )
