import pickle
import random
import tracemalloc
from array import array
from dataclasses import replace

import pytest

from orepipe.miners.concepts import concepts, formal_context, introducers, lattice
from orepipe.miners.concepts.details import Describer
from orepipe.miners.concepts.lattice import Concepts, ordered, unordered
from orepipe.miners.concepts.pruning import Pruning
from orepipe.miners.core.errors import DataError, LimitError
from orepipe.miners.itemsets import search
from orepipe.miners.parallel.tasks import Runner
from tests.miners.concepts.oracle import Table, subsets, upper_covers

PRUNINGS = [
    Pruning(),
    Pruning(min_count=1),
    Pruning(min_count=3),
    Pruning(min_count=20),
    Pruning(aoc=True),
    Pruning(aoc=True, min_count=2, min_attributes=2),
    Pruning(min_attributes=3),
    Pruning(min_attributes=2, min_count=2),
    Pruning(min_introduced=1),
    Pruning(min_attributes=3, min_introduced=2),
    Pruning(min_stability="1/2"),
    Pruning(min_stability="0.7", min_count=2),
    Pruning(min_stability="1/2", aoc=True),
    Pruning(required=(1,)),
    Pruning(required=(0, 2), min_count=2, min_attributes=3),
    Pruning(required=(1,), aoc=True),
    Pruning(required=(1,), min_introduced=1),
    Pruning(required=(2,), min_stability="0.6"),
]


class Pickling(Runner):
    """Sends what a cluster would be sent through pickle."""

    def search(self, work, shared, tasks, **options):
        work, shared = pickle.loads(pickle.dumps((work, shared)))
        return super().search(work, shared, map(pickle.loads, map(pickle.dumps, tasks)), **options)


def described(context, pruning, runner=None):
    found = Concepts.joined(ordered(context, pruning, runner or Runner(1), 0))
    return Describer(context, extents=True, stability=True).describe(found)


def check(table, pruning, runner=None):
    pruning = replace(pruning, required=tuple(table.attributes.intersection(pruning.required)))
    found = described(table.context(), pruning, runner)
    intents = list(map(frozenset, found.concepts.intents))
    expected = table.kept(pruning)
    assert len(intents) == len(expected) and set(intents) == expected
    for at, intent in enumerate(intents):
        upper = found.concepts.upper[at]
        assert upper == sorted(set(upper))
        assert {intents[each] for each in upper} == upper_covers(intent, expected)
        assert found.extents[at] == table.extent(intent)
        assert found.concepts.supports[at] == len(found.extents[at])
        assert found.own_objects[at] == table.own_objects(intent)
        assert found.own_attributes[at] == table.own_attributes(intent)
    streamed = unordered(table.context(), pruning, Runner(1))
    assert [frozenset(intent) for batch in streamed for intent in batch.intents] == intents


@pytest.mark.parametrize("pruning", PRUNINGS, ids=str)
def test_equals_brute_force(pruning):
    for seed in range(120):
        check(Table.random(seed), pruning)


@pytest.mark.parametrize("pruning", PRUNINGS, ids=str)
def test_small_tasks_on_several_workers(pruning, monkeypatch):
    monkeypatch.setattr(search, "TASK_ITEMS", 9)
    monkeypatch.setattr(lattice, "TASK_MEMBERS", 3)
    monkeypatch.setattr(lattice, "HELD_UNCOUNTED", 20)
    monkeypatch.setattr(introducers, "TASK_SETS", 2)
    for seed in range(200, 215):
        check(Table.random(seed), pruning, Pickling(3))


@pytest.mark.parametrize("pruning", [Pruning(), Pruning(min_count=2), Pruning(aoc=True)], ids=str)
def test_contexts_of_many_words(pruning):
    draw = random.Random(1)
    check(Table([draw.sample(range(150), draw.randint(0, 5)) for _ in range(140)], 150), pruning)
    # Over 4,096 rows, an attribute's words lie on several shelves.
    rows = [draw.sample(range(5), draw.randint(0, 3)) for _ in range(9000)]
    check(Table([*rows, [5], [0, 5]], 6), pruning)


@pytest.mark.parametrize("least", [0, 1, 3, 99])
def test_wide_contexts_are_searched_from_the_other_side(least, monkeypatch):
    monkeypatch.setattr(lattice, "WIDE", 0)
    monkeypatch.setattr(lattice, "TASK_EXTENT_ROWS", 4)
    for seed in range(150):
        check(Table.random(seed, heights=(0, 1, 2, 3)), Pruning(min_attributes=least))
        check(Table.random(seed, heights=(2, 3, 5)), Pruning(min_attributes=least, required=(0,)))


def test_transposing_gives_the_dual_lattice():
    for seed in range(40):
        table = Table.random(seed)
        plain, dual = (described(table.context(turn), Pruning()) for turn in (False, True))
        pairs = zip(plain.concepts.intents, plain.extents, strict=True)
        assert sorted(pairs) == sorted(zip(dual.extents, dual.concepts.intents, strict=True))
        assert len(plain.concepts.upper.values) == len(dual.concepts.upper.values)


@pytest.mark.parametrize("pruning", [Pruning(), Pruning(min_count=3), Pruning(aoc=True)], ids=str)
def test_stability_bounds_are_the_papers_and_hold(pruning):
    for seed in range(100):
        table = Table.random(seed, heights=(0, 1, 4, 8, 200))
        found = described(table.context(), pruning)
        for at, intent in enumerate(map(frozenset, found.concepts.intents)):
            low, high = found.stability[2 * at : 2 * at + 2]
            assert (low, high) == pytest.approx(table.stability_bounds(intent), abs=1e-15)
            assert len(table.extent(intent)) > 8 or low <= table.stability(intent) <= high


def test_equal_fingerprints_are_never_trusted(monkeypatch):
    real = lattice.fingerprints

    def colliding_at_first(job, intents):
        return real(job, intents) if job[1] > 1 else array("q", [7, 1] * len(intents))

    monkeypatch.setattr(lattice, "fingerprints", colliding_at_first)
    check(Table([{0, 1}, {1, 2}, {0, 2}], 3), Pruning())


def test_extents_come_in_bounded_batches(monkeypatch):
    rows = Table.random(3, heights=(70,)).rows
    whole = list(concepts(rows, extents=True))
    monkeypatch.setattr(lattice, "TASK_EXTENT_ROWS", 10)
    assert len(whole) > 1 and list(concepts(rows, extents=True)) == whole


def test_the_limit_is_met_before_long_intents_are_held(monkeypatch):
    monkeypatch.setattr(lattice, "HELD_UNCOUNTED", 1)
    monkeypatch.setattr(search, "TASK_ITEMS", 5000)
    rows = [[item for item in range(120) if item % 12 != at] for at in range(12)]
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match="more than 4,095 concepts"):
            concepts(rows, limit=4095, jobs=1)
        assert tracemalloc.get_traced_memory()[1] < 400_000  # the intents take 1 MB
    finally:
        tracemalloc.stop()
    assert len(list(concepts(rows, limit=4096))) == 4096


def test_prunia_never_builds_the_lattice():
    rows = [set(range(200)) - {at} for at in range(200)]
    assert len(list(concepts(rows, min_introduced=1, limit=200))) == 200
    assert sum(len(each.upper) for each in concepts(rows, aoc=True, limit=400)) == 200 * 199


def test_a_deep_chain():
    found = list(concepts([range(size) for size in range(600)]))
    assert [each.upper for each in found] == [(), *((at,) for at in range(599))]


def test_required_attributes_prune_the_search():
    """The whole lattice has 2^40 concepts."""
    rows = [[*(set(range(40)) - {at}), *["rare"] * (at < 3)] for at in range(40)]
    assert len(list(concepts(rows, with_attributes="rare", limit=8))) == 8


def test_a_search_that_finds_nothing_stable_meets_the_limit():
    rows = [set(range(40)) - {at} for at in range(40)]
    with pytest.raises(LimitError, match="more than 1,000 concepts"):
        list(concepts(rows, min_stability=0.5, edges=False, limit=1000))


def test_a_context_derives_as_the_definitions_say():
    for seed in range(40):
        table = Table.random(seed, heights=(0, 1, 5))
        context = table.context()
        for some in subsets(table.attributes):
            found = context.extent(f"m{at:03}" for at in some)
            assert found == tuple(str(at + 1) for at in table.extent(some))
        for some in subsets(range(len(table.rows))):
            found = context.intent([at + 1 for at in some])
            assert found == tuple(f"m{at:03}" for at in sorted(table.intent(some)))


def test_an_unknown_name_gets_the_nearest():
    context = formal_context({"duck": ["flies", "swims"]})
    assert context.extent("flies") == ("duck",)
    assert [each.intent for each in concepts(context, transpose=True)] == [("duck",)]
    with pytest.raises(DataError, match="no attribute 'swim'; did you mean 'swims'"):
        context.extent(["swim"])
    with pytest.raises(DataError, match="no object 'flies'"):
        context.intent(["flies"])
