from datetime import UTC, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from courseware.assessments.windows import GRACE, Allowance, window
from courseware.attempts.clock import Clock
from grader.authoring.assessment import Policy

ROME = ZoneInfo("Europe/Rome")
NINE = datetime(2027, 6, 1, 9, tzinfo=UTC)
LATE = [{"days": 1, "penalty": "0.1"}, {"days": 3, "penalty": "0.5"}]
quick = settings(derandomize=True, max_examples=150, deadline=None)
zones = st.sampled_from(["Europe/Rome", "America/New_York", "Australia/Lord_Howe", "UTC"]).map(
    ZoneInfo
)
seconds = st.integers(0, 20_000)


def minutes(n):
    return timedelta(minutes=n)


def test_standing_extra_time_moves_both_the_limit_and_the_closing_time():
    policy = Policy(opens=NINE, closes=NINE + minutes(100), minutes=90)
    theirs = window(policy, True, Allowance(Decimal("1.5")), ROME)
    assert theirs.limits == (135 * 60,)
    assert theirs.closes == NINE + minutes(145)


def test_extra_time_stretches_an_exam_that_has_only_opening_and_closing_times():
    policy = Policy(opens=NINE, closes=NINE + minutes(120))
    assert window(policy, True, Allowance(Decimal("1.25")), ROME).closes == NINE + minutes(150)
    assert window(policy, False, Allowance(Decimal("1.25")), ROME).closes == NINE + minutes(120)


def test_extra_minutes_are_shared_among_sections_in_proportion():
    policy = Policy(sections=[{"title": "A", "minutes": 20}, {"title": "B", "minutes": 40}])
    assert window(policy, True, Allowance(minutes=30), ROME).limits == (30 * 60, 60 * 60)


def test_a_students_own_closing_time_beats_the_classs_and_moves_the_late_days():
    own = NINE + timedelta(days=7)
    theirs = window(Policy(closes=NINE, late=LATE), False, Allowance(closes=own), ROME)
    assert (theirs.penalty(own), theirs.last) == (0, own + timedelta(days=3))


def test_the_day_that_clocks_go_back_is_one_late_day_of_25_hours():
    closes = datetime(2027, 10, 30, 18, tzinfo=ROME)
    theirs = window(Policy(closes=closes, late=LATE), False, Allowance(), ROME)
    assert theirs.penalty(datetime(2027, 10, 31, 17, 30, tzinfo=ROME)) == Fraction(1, 10)
    assert theirs.penalty(datetime(2027, 10, 31, 18, 1, tzinfo=ROME)) == Fraction(1, 2)
    assert theirs.late[0][0] - theirs.closes == timedelta(hours=25)


def test_an_exam_allows_one_attempt_unless_told_otherwise():
    assert window(Policy(), True, Allowance(), ROME).attempts == 1
    assert window(Policy(), True, Allowance(attempts=1), ROME).attempts == 2
    assert window(Policy(), False, Allowance(attempts=1), ROME).attempts is None


@quick
@given(st.integers(0, 364), st.integers(4, 23), zones)
def test_late_days_end_at_the_closing_time_on_the_courses_clocks(day, hour, zone):
    closes = datetime(2027, 1, 1, hour, tzinfo=zone) + timedelta(days=day)
    theirs = window(Policy(closes=closes, late=LATE), False, Allowance(), zone)
    ends = [until.astimezone(zone) for until, _ in theirs.late]
    assert [((end.date() - closes.date()).days, end.hour, end.minute) for end in ends] == [
        (1, hour, 0),
        (3, hour, 0),
    ]


@quick
@given(st.integers(-100_000, 400_000), st.integers(0, 100_000), zones)
def test_later_work_never_loses_less_and_the_readers_zone_changes_nothing(offset, later, zone):
    theirs = window(Policy(closes=NINE, late=LATE), False, Allowance(), ROME)
    at = NINE + timedelta(seconds=offset)
    assert theirs.penalty(at) <= theirs.penalty(at + timedelta(seconds=later))
    assert theirs.penalty(at) == theirs.penalty(at.astimezone(zone))
    assert (theirs.penalty(at) == 0) == (at <= NINE + GRACE)


@quick
@given(st.integers(1, 10_000), seconds)
def test_an_attempt_ends_at_the_earlier_of_its_limit_and_the_closing_time(limit, closes):
    assert Clock(0, (limit,), closes).ends() == [min(limit, closes)]


@quick
@given(
    st.lists(st.integers(1, 5000), min_size=1, max_size=4), seconds, seconds, st.integers(1, 900)
)
def test_added_time_lengthens_an_attempt_under_way_by_exactly_that_much(limits, last, now, added):
    clock = Clock(0, tuple(limits), last)
    now = now % (clock.ends()[-1] or 1)
    longer = clock.adding(added, now)
    assert longer.ends()[-1] == clock.ends()[-1] + added
    assert Clock.load(longer.dump()) == longer


@quick
@given(st.lists(st.integers(60, 5000), min_size=2, max_size=4), seconds)
def test_no_section_takes_work_before_it_starts_or_long_after_it_ends(limits, now):
    clock = Clock(0, tuple(limits))
    for section in range(len(limits)):
        start, end = sum(limits[:section]), sum(limits[: section + 1])
        assert clock.admits(section, now) == (start <= now <= end + GRACE.seconds)


def test_leaving_a_section_early_starts_the_next_with_its_own_time_only():
    assert Clock(0, (600, 1200)).leaving(100).ends() == [100, 1300]
