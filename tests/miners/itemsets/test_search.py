import pickle
from array import array
from itertools import islice
from random import Random

import pytest

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.itemsets import search
from orepipe.miners.itemsets.root import without_repeats
from orepipe.miners.itemsets.search import Itemsets, closed_itemsets, itemsets
from orepipe.miners.parallel.tasks import Runner
from tests.miners.itemsets import oracle

GOALS = ["all", "closed", "maximal"]
# Rows, items, density and minimum count. Between them they pass through every form of a node.
SHAPES = {
    "sparse": (1500, 300, 0.008, 2),
    "wide": (12, 150, 0.04, 1),
    "many words": (700, 45, 0.2, 12),
    "dense": (900, 14, 0.85, 250),
    "dense and wide": (1400, 80, 0.3, 190),
}


def transactions(rows):
    items = max((item for row in rows for item in row), default=0) + 2
    return Transactions([str(item) for item in range(items)], Ragged.from_rows(rows))


def pairs(batches):
    found = Itemsets.joined(batches)
    return list(zip(map(tuple, found.items), found.supports, strict=True))


def check(rows, min_count, goal):
    found = pairs(itemsets(transactions(rows), min_count, goal, runner=Runner(1)))
    assert sorted(found) == sorted(oracle.supports(rows, min_count, goal).items())
    return found


@pytest.mark.parametrize("goal", GOALS)
def test_small_data_agrees_with_the_definition(goal):
    for seed in range(300):
        random = Random(seed)
        rows = oracle.random_rows(seed, random.randrange(20), random.randint(1, 8), random.random())
        check(rows, random.randint(1, 4), goal)


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("shape", SHAPES)
def test_larger_data_agrees_with_the_definition(shape, goal):
    *size, min_count = SHAPES[shape]
    assert len(check(oracle.random_rows(1, *size), min_count, goal)) > 5


@pytest.mark.parametrize("goal", ["all", "closed"])
def test_a_dense_cluster_among_many_columns(goal):
    cluster = [[*row, 99] for row in oracle.random_rows(2, 600, 12, 1.1)]
    others = [[20 + item for item in row] for row in oracle.random_rows(3, 3000, 70, 0.2)]
    check(cluster + others + oracle.random_rows(4, 2000, 12, 0.1), 400, goal)


@pytest.mark.parametrize(("copies", "min_count"), [(1, 32), (1, 9), (5, 160)])
@pytest.mark.parametrize("seed", range(2))
def test_sparse_rows_in_which_some_sets_imply_an_item(seed, copies, min_count):
    """The signatures must show each such item, be it commoner or rarer than those of the set."""
    random = Random(seed)
    weights = [1 / (rank + 4) for rank in range(600)]
    rows = [set(random.choices(range(600), weights, k=random.randint(1, 9))) for _ in range(9000)]
    for implied in range(500, 540):
        premise = {*random.sample(range(6), random.randint(0, 2)), random.randrange(6, 120)}
        for row in rows:
            if premise <= row:
                row.add(implied)
    rows = [sorted(row) for row in rows] * copies
    assert len(check(rows, min_count, "closed")) < len(check(rows, min_count, "all"))


@pytest.mark.parametrize("min_count", [1, 3, 6])
def test_few_rows_of_many_items_give_the_intersections_of_the_rows(min_count):
    rows = [frozenset(row) for row in oracle.random_rows(min_count, 10, 900, 0.5)]
    meets = set()
    for row in rows:
        meets |= {row, *(row & meet for meet in meets)}
    counts = {meet: sum(meet <= row for row in rows) for meet in meets if meet}
    closed = [meet for meet, count in counts.items() if count >= min_count]
    maximal = [meet for meet in closed if not any(meet < other for other in closed)]
    for goal, expected in ("closed", closed), ("maximal", maximal):
        found = pairs(itemsets(transactions(rows), min_count, goal))
        assert sorted(found) == sorted((tuple(sorted(meet)), counts[meet]) for meet in expected)


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("shape", SHAPES)
def test_the_order_depends_on_neither_tasks_nor_jobs(shape, goal, monkeypatch):
    *size, min_count = SHAPES[shape]
    rows = transactions(oracle.random_rows(5, *size))
    whole = pairs(itemsets(rows, min_count, goal, runner=Runner(1)))
    monkeypatch.setattr(search, "TASK_ITEMS", len(whole) // 10 + 1)
    monkeypatch.setattr(search, "TASK_STEPS", 5000)
    batches = list(itemsets(rows, min_count, goal, runner=Runner(3)))
    assert len(batches) > 5
    assert pairs(batches) == whole


@pytest.mark.parametrize("shape", SHAPES)
def test_extents_are_the_rows_that_hold_the_set(shape):
    *size, min_count = SHAPES[shape]
    rows = oracle.random_rows(6, *size)
    expected = oracle.frequent(rows, min_count)
    found = Itemsets.joined(
        closed_itemsets(transactions(rows), min_count, extents=True, include_empty=True)
    )
    assert found.extents[0] == list(range(len(rows)))
    for items, extent in islice(zip(found.items, found.extents, strict=True), 1500):
        assert extent == sorted(extent)
        assert sum(1 << row for row in extent) == expected[tuple(items)]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_weight_counts_as_that_many_copies(shape):
    *size, min_count = SHAPES[shape]
    rows = oracle.random_rows(7, *size)
    weights = array("i", Random(7).choices([1, 2, 3], k=len(rows)))
    copies = [row for row, weight in zip(rows, weights, strict=True) for _ in range(weight)]
    found = pairs(closed_itemsets(transactions(rows), 2 * min_count, weights=weights))
    assert sorted(found) == sorted(pairs(closed_itemsets(transactions(copies), 2 * min_count)))


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("shape", SHAPES)
def test_rows_that_are_mostly_repeats(shape, goal):
    *size, min_count = SHAPES[shape]
    random = Random(9)
    rows = [row for row in oracle.random_rows(9, *size) for _ in range(random.choice([4, 4, 7]))]
    assert without_repeats(Ragged.from_rows(rows))[1] is not None
    check(random.sample(rows, len(rows)), 5 * min_count - 1, goal)


def test_weights_add_up_beyond_32_bits():
    weights = array("i", [2**31 - 1] * 3)
    found = closed_itemsets(transactions([[0, 1], [0, 1], [0]]), 2**31, weights=weights)
    assert pairs(found) == [((0,), 3 * (2**31 - 1)), ((0, 1), 2 * (2**31 - 1))]


def test_the_empty_set_is_given_on_request_and_if_frequent():
    rows = transactions([[0], []])
    assert pairs(closed_itemsets(rows, 1)) == [((0,), 1)]
    assert pairs(closed_itemsets(rows, 1, include_empty=True)) == [((), 2), ((0,), 1)]
    assert pairs(closed_itemsets(rows, 3, include_empty=True)) == []


@pytest.mark.parametrize("goal", ["closed", "maximal"])
@pytest.mark.parametrize("length", [28, 60, 200_000])
def test_long_rows_do_not_blow_up(length, goal):
    long = list(range(100, 100 + length))
    rows = [long] * (30 if length == 60 else 1) + [[row % 100] for row in range(100_000)]
    found = dict(pairs(itemsets(transactions(rows), 1, goal)))
    assert found == {tuple(long): len(rows) - 100_000} | {(item,): 1000 for item in range(100)}


def test_an_explosion_streams_in_small_batches():
    batches = itemsets(transactions([range(1000)]), 1, "all")
    assert all(len(batch.items.values) < 3 * search.TASK_ITEMS for batch in islice(batches, 20))


def test_few_maximal_sets_are_found_among_a_billion_closed_ones():
    rows = [[item for item in range(30) if item != row] for row in range(30)]
    assert len(pairs(itemsets(transactions(rows), 2, "maximal"))) == 30 * 29 // 2


def test_tasks_survive_pickling(monkeypatch):
    class Pickling(Runner):
        def search(self, work, shared, tasks):
            return super().search(*pickle.loads(pickle.dumps((work, shared, tasks))))

    rows = transactions(oracle.random_rows(8, 40, 10, 0.5))
    monkeypatch.setattr(search, "TASK_ITEMS", 50)
    sent = closed_itemsets(rows, 2, extents=True, runner=Pickling())
    assert Itemsets.joined(sent) == Itemsets.joined(closed_itemsets(rows, 2, extents=True))


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("copies", [1, 5])
def test_more_rows_than_are_gathered_at_a_time(goal, copies):
    """The rows of item 0 fill several rounds, by their number or by their cells."""
    random = Random(10)
    short = [[0, *random.sample(range(1, 400), random.randrange(3))] for _ in range(4500)]
    long = [[0, 1, *random.sample(range(2, 400), 40)] for _ in range(450)]
    check((short + long + [[1], []]) * copies, 12 * copies, goal)
