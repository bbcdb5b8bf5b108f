from random import Random

import pytest

from courseware.analysis.similarity import CANDIDATES, Program, alike, candidates


def program(seed, name="value", lines=12):
    rng = Random(seed)

    def sum_():
        return " ".join(f"{rng.randint(1, 999)} {rng.choice('+-*/')}" for _ in range(4))

    return "".join(f"{name}{n} = {sum_()} len(str({n}))\n" for n in range(lines))


def pairs(codes, starters=()):
    programs = [Program(n, frozenset({n}), code) for n, code in enumerate(codes)]
    return {(pair.first, pair.second): pair for pair in alike(programs, starters)}


def test_new_names_comments_and_padding_do_not_hide_a_copy():
    copy = "\n\n# Mine\nimport os\n" + program(1, "other").replace(" + ", "+") + "\n" + program(9)
    found = pairs([program(1), program(2), copy])
    assert list(found) == [(0, 2)]
    assert found[0, 2].first_lines == tuple(range(1, 13))
    assert found[0, 2].second_lines == tuple(range(5, 17))


def test_starter_code_is_ignored():
    starter = program(0, lines=60)
    codes = [starter + program(1, lines=4), starter + program(2, lines=4), starter]
    assert pairs(codes, [starter]) == {}
    assert (0, 1) in pairs(codes)


@pytest.mark.parametrize(
    "code", ["", "\n", "# A comment", "model = LinearRegression()\n", "\0é'''"]
)
def test_programs_too_short_to_differ_are_not_paired(code):
    assert pairs([code, code], [code]) == pairs([code, code]) == {}


def test_what_much_of_the_class_wrote_is_common_knowledge():
    assert pairs([program(1)] * 11) == {}


def test_every_member_of_a_ring_is_found_in_a_large_class():
    ring = range(0, 120, 6)
    found = pairs([program(1000 if n in ring else n) for n in range(120)])
    assert {member for pair in found for member in pair} == set(ring)


def test_programs_with_an_author_in_common_are_not_paired():
    programs = [Program(1, frozenset({1, 2}), program(1)), Program(2, frozenset({2}), program(1))]
    assert alike(programs, []) == []


def test_the_pairs_compared_grow_with_the_class_even_when_all_are_alike():
    assert 999 <= len(list(candidates([[1, 2, 3]] * 1000))) <= CANDIDATES * 1000
