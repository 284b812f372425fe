import random
from fractions import Fraction

import pytest

from orepipe.miners.concepts import bases, canonical_basis, luxenburger_basis
from orepipe.miners.concepts.pruning import Pruning
from orepipe.miners.core.errors import LimitError
from tests.miners.concepts.oracle import Table, subsets, upper_covers
from tests.miners.concepts.test_lattice import Pickling


def basis_of(table, min_count=0, required=(), top=None):
    pruning = Pruning(min_count, required=required)
    return [
        (frozenset(premise), frozenset(conclusion), support)
        for batch in bases.canonical(table.context(), pruning, 0, top).batches(tuple)
        for premise, conclusion, support in zip(*batch, strict=True)
    ]


@pytest.mark.parametrize("min_count", [0, 1, 3])
def test_the_canonical_basis_equals_brute_force(min_count, monkeypatch):
    monkeypatch.setattr(bases, "BATCH_STEPS", 7)
    draw = random.Random(min_count)
    wider = [
        Table([draw.sample(range(10), draw.randint(2, 8)) for _ in range(draw.randint(3, 25))], 10)
        for _ in range(25)
    ]
    for table in [*map(Table.random, range(250)), *wider]:
        expected = {
            (premise, closure - premise, len(table.extent(premise)))
            for premise, closure in table.pseudo_intents().items()
            if len(table.extent(premise)) >= min_count
        }
        found = basis_of(table, min_count)
        assert len(found) == len(expected) and set(found) == expected


@pytest.mark.parametrize("width", [63, 64, 65, 130])
def test_a_basis_over_several_words_is_canonical(width):
    draw = random.Random(width)
    table = Table([draw.sample(range(width), width // 2) for _ in range(6)], width)
    closures = {premise: premise | rest for premise, rest, _ in basis_of(table)}
    for premise, closure in closures.items():
        assert premise < closure == table.closure(premise)
        assert all(closures[other] <= premise for other in closures if other < premise)
    # It is complete if it closes every intent that is given one more attribute.
    for start in {frozenset()} | {each | {at} for each in table.intents() for at in range(width)}:
        grown, goal = start, table.closure(start)
        while grown != goal:
            more = next(
                end for premise, end in closures.items() if premise <= grown and end - grown
            )
            grown |= more


def test_a_basis_stops_at_its_limits(monkeypatch):
    rows = [set(range(40)) - {at} for at in range(40)]
    with pytest.raises(LimitError, match=r"more than 1,000 concepts.*--min-support"):
        list(canonical_basis(rows, limit=1000))
    monkeypatch.setattr(bases, "MAX_BASIS_BYTES", 100)
    with pytest.raises(LimitError, match="memory"):
        list(canonical_basis(rows))


@pytest.mark.parametrize(("min_count", "share"), [(0, 0), (0, Fraction(1, 2)), (3, Fraction(2, 3))])
def test_the_luxenburger_basis_equals_brute_force(min_count, share):
    for table in map(Table.random, range(120)):
        count = {intent: len(table.extent(intent)) for intent in table.intents()}
        expected = [
            (
                sorted(upper),
                sorted(lower - upper),
                count[lower],
                count[lower] / count[upper],
                count[lower] * len(table.rows) / (count[upper] * len(table.extent(lower - upper))),
            )
            for lower in count
            for upper in upper_covers(lower, count)
            if count[lower] >= max(1, min_count, share * count[upper])
        ]
        answer = bases.luxenburger(table.context(), Pruning(min_count), share, Pickling(1), 0)
        found = [rule for batch in answer.batches(tuple) for rule in zip(*batch, strict=True)]
        assert sorted(found) == sorted(expected)


@pytest.mark.parametrize("sharing", [1, 2])
def test_a_wide_basis_takes_room_by_its_size(sharing, monkeypatch):
    monkeypatch.setattr(bases, "BATCH_STEPS", 500)
    monkeypatch.setattr(bases, "MAX_BASIS_BYTES", 400 * 6000)
    rows = [[f"own{at}", f"group{at % 7}"] for at in range(6000) for _ in range(sharing)]
    assert sorted(canonical_basis(rows, min_count=1)) == sorted(
        ((f"own{at}",), (f"group{at % 7}",), sharing) for at in range(6000)
    )


@pytest.mark.parametrize("min_count", [1, 2])
def test_a_sparse_basis_over_many_words_equals_brute_force(min_count):
    """Side by side, contexts with no common attribute keep their implications."""
    rows, expected = [], set()
    for number, table in enumerate(map(Table.random, range(300))):
        if table.closure(frozenset()):
            continue
        rows += [[f"{at} {number}" for at in row] for row in table.rows]
        for premise, closure in table.pseudo_intents().items():
            if (support := len(table.extent(premise))) >= min_count:
                sides = (frozenset(f"{at} {number}" for at in each) for each in (premise, closure))
                expected.add((*sides, support))
    assert len({name for row in rows for name in row}) > 128
    found = canonical_basis(rows, min_count=min_count)
    assert {(frozenset(a), frozenset(a + b), support) for a, b, support in found} == expected


@pytest.mark.parametrize("top", [0, 1, 3])
def test_implications_by_support_are_the_basis_sorted(top, monkeypatch):
    monkeypatch.setattr(bases, "BATCH_SORTED", 2)
    for seed in range(120):
        table, least = Table.random(seed), seed % 3
        expected = sorted(basis_of(table, least), key=lambda each: (-each[2], len(each[0])))
        assert basis_of(table, least, top=top) == expected[: top or None]


@pytest.mark.parametrize("top", [0, 1, 4])
def test_rules_by_support_are_the_best_of_the_basis(top):
    def rank(rule):
        return -rule.support, len(rule.antecedent)

    for table in map(Table.random, range(120)):
        whole = sorted(luxenburger_basis(table.rows, min_confidence=0.3), key=rank)
        best = list(luxenburger_basis(table.rows, min_confidence=0.3, top=top))
        assert list(map(rank, best)) == list(map(rank, whole[: top or None]))
        assert len(set(best) & set(whole)) == len(best)


def test_the_top_implications_need_no_whole_basis():
    rows = [{*range(40), "a", "b"} - {at} for at in range(40)] + [["a", "b"]] * 80 + [["b"], []]
    assert list(canonical_basis(rows, top=1, limit=1000)) == [(("a",), ("b",), 120)]


@pytest.mark.parametrize("required", [(0,), (1, 2)])
def test_a_basis_below_attributes_holds_and_closes_every_set_with_them(required):
    for table in map(Table.random, range(150)):
        if not table.attributes.issuperset(required):
            continue
        found = basis_of(table, required=required)
        for premise, rest, support in found:
            assert premise.issuperset(required) and rest
            assert (premise | rest, support) == (table.closure(premise), len(table.extent(premise)))
        for each in subsets(table.attributes):
            grown = each.union(required)
            for _ in table.attributes:
                grown = grown.union(*(rest for premise, rest, _ in found if premise <= grown))
            assert grown == table.closure(each.union(required))


def test_rules_below_an_attribute_keep_the_figures_of_all_rows():
    rows = [
        [*row, "x"][: 1 + at % 4] for at, row in enumerate(["abc", "bac", "cab", "acb", "b"] * 4)
    ]
    whole = [rule for rule in luxenburger_basis(rows, min_confidence=0) if "a" in rule.antecedent]
    assert (
        sorted(luxenburger_basis(rows, min_confidence=0, with_attributes="a"))
        == sorted(whole)
        != []
    )
