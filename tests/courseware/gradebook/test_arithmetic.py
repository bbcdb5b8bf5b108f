"""The quick forms of exact arithmetic, against the standard library's."""

import gc
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseware.exact import rounded, summed
from courseware.uncollected import uncollected


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.fractions(max_denominator=1000), max_size=8))
def test_a_sum_of_fractions_is_exact(values):
    assert summed(values) == sum(values)


@pytest.mark.parametrize("places", [0, 1, 2])
def test_halves_round_away_from_zero(places):
    for thousandths in range(-1600, 1600, 5):
        value = Decimal(thousandths) / 1000
        wanted = value.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
        assert rounded(value, places) == rounded(Fraction(thousandths, 1000), places) == wanted


def test_garbage_is_collected_again_after_work_that_fails():
    with pytest.raises(ZeroDivisionError), uncollected():
        Fraction(1, int(gc.isenabled()))
    assert gc.isenabled()
