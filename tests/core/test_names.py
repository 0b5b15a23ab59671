"""Names in place of positions."""

from itertools import product

import pytest

from reductions import InvalidInstance, Names, Sample

ITEMS = ["z", ("y", 7), 0]
SUBSETS = [
    {x for x, bit in zip(ITEMS, bits, strict=True) if bit} for bits in product((0, 1), repeat=3)
]


def row(ones):
    return [int(x in ones) for x in ITEMS]


@pytest.mark.parametrize("start", [0, 1])
def test_names_are_numbered_in_order(start):
    names = Names(iter(ITEMS), start)
    assert (list(names), len(names)) == (ITEMS, 3)
    assert [names[x] - start for x in ITEMS] == [0, 1, 2]
    assert ("z" in names, 1 in names) == (True, False)
    for chosen in SUBSETS:
        values = {x: x in chosen for x in ITEMS}
        assert names.numbered(chosen) == {ITEMS.index(x) + start for x in chosen}
        assert names.named(names.numbered(chosen) | {99}) == chosen
        assert names.named(names.numbered(values) | {99: True}) == values


@pytest.mark.parametrize("start", [0, 1])
def test_a_point_is_the_set_of_its_ones(start):
    names = Names(ITEMS, start)
    for chosen in SUBSETS:
        assert names.point(chosen) == sum(2 ** (ITEMS.index(x) + start) for x in chosen)
        assert names.ones(names.point(chosen)) == chosen
        assert names.all_but(chosen) == names.point(set(ITEMS) - chosen)


def test_a_name_may_not_come_twice():
    with pytest.raises(InvalidInstance, match="'a' is given twice"):
        Names("aba")


@pytest.mark.parametrize("zeros", [False, True])
def test_a_sample_over_names_is_the_one_with_those_rows(zeros):
    labels = [True] * 3 + [False] * 5
    rows = [row(set(ITEMS) - x if zeros else x) for x in SUBSETS]
    expected = Sample.from_rows(rows, labels, ["z", "('y', 7)", "x0"])
    assert Sample.over(ITEMS, zip(SUBSETS, labels, strict=True), zeros=zeros) == expected
    sample = Sample.of_sets(ITEMS, iter(SUBSETS[:3]), iter(SUBSETS[3:]), zeros=zeros)
    assert (sample, sample.names) == (expected, expected.names)


def test_a_point_may_hold_only_coordinates():
    with pytest.raises(KeyError, match="w"):
        Sample.of_sets(ITEMS, [{"w"}], [])
