import random
from collections import Counter
from itertools import combinations

import pytest

from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.stream import BUDGET, Stream, ceilings, cover, summary
from orepipe.miners.stream.recount import exact_representatives
from tests.miners.stream.oracle import KINDS, check_promises, subsets, supports

SIGMAS = ["0.02", "0.1", "0.28", "0.5", "1"]
DELTAS = ["0", "0.05", "0.2", "0.4", "0.9"]


def cases(kind, count):
    for seed in range(count):
        rng = random.Random(f"{kind.__name__}{seed}")
        yield rng, kind(rng, rng.randint(1, 90)), rng.choice(SIGMAS), rng.choice(DELTAS)


def streamed(rows, *arguments, **options):
    stream = Stream(*arguments, **options)
    stream.update(rows)
    return stream


@pytest.fixture(params=["as it is", "every block", "tiny caps"])
def tuning(request, monkeypatch):
    """Small streams take the paths that only large ones would."""
    if request.param != "as it is":
        monkeypatch.setattr(summary, "SMALL_BLOCK", 1)
    if request.param == "tiny caps":
        monkeypatch.setattr(summary, "MOST_WAITING", 8)
        monkeypatch.setattr(summary, "LISTED_ITEMS", 2)
        monkeypatch.setattr(summary, "LISTED_PER_TRACKED_ITEM", 0)
        for name, value in {"SOME_NEW": 3, "NEW_PER_ROW": 0, "MANY_NEW": 6}.items():
            monkeypatch.setattr(summary, name, value)
        monkeypatch.setattr(ceilings, "FEWEST_ALLOWED", 6)
        monkeypatch.setattr(ceilings, "GROWTH", 2)
        monkeypatch.setattr("orepipe.miners.stream.capped_search.HELD_ON_TRUST", 8)
        for name, value in {"PAIRS": 10, "PAIRS_PER_CANDIDATE": 0, "SPARES": 2}.items():
            monkeypatch.setattr(cover, name, value)


@pytest.mark.parametrize("budget", [0, 10, BUDGET])
@pytest.mark.parametrize("kind", KINDS)
def test_the_promises_hold_at_every_stage(kind, budget, tuning):
    for rng, rows, sigma, delta in cases(kind, 12):
        block_size = rng.choice([1, 2, 5, 11, 30])
        stream = Stream(sigma, delta, block_size=block_size, budget=budget, jobs=1)
        while stream.seen < len(rows):
            stream.update(rows[stream.seen : stream.seen + rng.randint(1, 40)])
            check_promises(
                rows[: stream.seen],
                stream.patterns(),
                sigma,
                delta,
                tight=budget == BUDGET,
                exact=stream.seen <= block_size,
            )


@pytest.mark.parametrize("kind", KINDS)
def test_one_full_block_is_exact_even_with_no_budget(kind):
    for _, rows, sigma, delta in cases(kind, 20):
        stream = streamed(rows, sigma, delta, block_size=len(rows), budget=0)
        check_promises(rows, stream.patterns(), sigma, delta, exact=True)


@pytest.mark.parametrize("kind", KINDS)
def test_a_second_pass_is_exact_and_complete(kind, monkeypatch):
    monkeypatch.setattr("orepipe.miners.stream.recount.BLOCK_SIZE", 20)
    for rng, rows, sigma, delta in cases(kind, 30):
        stream = streamed(rows, sigma, delta, block_size=7, budget=rng.choice([0, BUDGET]))
        again = (Transactions.from_sets(rows[at : at + 9]) for at in range(0, len(rows), 9))
        found = exact_representatives(stream.summary, again, Runner(1), 1000)
        patterns = [
            ([found.names[item] for item in items], lower, upper, upper < stream.summary.least)
            for items, lower, upper in zip(found.items, found.lower, found.upper, strict=True)
        ]
        check_promises(rows, patterns, sigma, delta, exact=True)


@pytest.mark.parametrize("kind", KINDS)
def test_results_depend_on_neither_batches_nor_snapshots(kind, tuning):
    for rng, rows, sigma, delta in cases(kind, 3):
        options = {"block_size": rng.choice([3, 10]), "budget": rng.choice([0, BUDGET])}
        stream = Stream(sigma, delta, **options)
        for at in range(0, len(rows), 13):
            stream.update(row[::-1] for row in rows[at : at + 13])
            stream.patterns()
        assert stream.patterns() == streamed(rows, sigma, delta, **options).patterns()


@pytest.mark.parametrize("block_size", [500, 10_000])
def test_the_experiment_of_the_paper(block_size):
    rng = random.Random(1)
    rows = [rng.sample("abcdefghijkl", rng.randint(1, 10)) for _ in range(10_000)]
    patterns = streamed(rows, "0.05", "0.4", block_size=block_size).patterns()
    assert len(patterns) <= 480
    counts, best = supports(rows), Counter()
    for pattern in patterns:
        for subset in subsets(pattern.items):
            best[subset] = max(best[subset], counts[frozenset(pattern.items)])
    frequent = [found for found, count in counts.items() if count >= 500]
    assert sum(best[found] >= 0.6 * counts[found] for found in frequent) >= 0.99 * len(frequent)


def test_a_small_budget_carries_fewer_patterns():
    rows = KINDS[0](random.Random(1), 300)
    carried = [
        len(streamed(rows, "0.05", "0.5", block_size=50, budget=budget).summary.tracked)
        for budget in (0, BUDGET)
    ]
    assert 0 < carried[0] < carried[1]


@pytest.mark.parametrize("block_size", [1, 100])
def test_a_burst_of_long_rows_waits_until_it_is_rare(block_size):
    # Every subset of these rows has an intersection of its own: 2^30 closed sets.
    long = [[f"x{item}" for item in range(61) if item != row] for row in range(30)]
    stream = streamed(long + [["a", "b"]] * 3000, "0.05", block_size=block_size)
    assert [pattern.items for pattern in stream.patterns()] == [("a", "b")]
    assert stream.summary.merged > 1000


def test_a_burst_just_after_a_block_is_not_taken_for_a_trend():
    long = [[f"x{item}" for item in range(61) if item != row] for row in range(30)]
    stream = streamed([["a", "b"]] * 1000 + long, "0.04", block_size=1000)
    assert [pattern.items for pattern in stream.patterns()] == [("a", "b")]


@pytest.mark.parametrize("held", [10, 10_000])
def test_an_explosion_that_is_really_frequent_meets_the_limit(held, monkeypatch):
    monkeypatch.setattr("orepipe.miners.stream.capped_search.HELD_ON_TRUST", held)
    rows = Transactions.from_sets(combinations("abcdefghijklmnop", 15))
    with pytest.raises(LimitError, match="more than 1,000 closed itemsets"):
        Stream("0.1").summary.with_rows(rows).representatives(Runner(1), 1000)


def test_many_names_keep_apart_across_batches():
    stream = Stream("0.0001", 0)
    for step in (1, -1):
        stream.update([f"n{row}"] for row in range(1000)[::step])
    assert sorted(stream.patterns()) == sorted(((f"n{row}",), 2, 2, False) for row in range(1000))


def test_names_that_stop_coming_are_forgotten():
    stream = streamed((["a", f"n{row // 20}"] for row in range(5260)), "0.1", block_size=500)
    assert list(stream.summary.tracked.names) == ["a"]
    assert list(stream.summary.waiting_rows().names) == ["a", *(f"n{n}" for n in range(250, 263))]
