import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest

from orepipe.formats.stream import state
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.stream import BUDGET, Stream, pair_bounds, summary
from orepipe.miners.stream.item_bounds import ItemBounds
from tests.miners.stream.oracle import ITEMS, KINDS, check_promises, newcomers
from tests.support import FIXTURES

NEW = [f"new{item}" for item in range(18)]


def usual_rows(rng, size):
    names, weights = [f"i{item}" for item in range(40)], [1 / (item + 1) for item in range(40)]
    return [rng.choices(names, weights, k=rng.randint(1, 4)) for _ in range(size)]


def burst_rows(rng, size):
    return [[item for item in NEW if rng.random() < 0.85] for _ in range(size)]


@pytest.mark.parametrize("seen_before", [0, 12])
@pytest.mark.parametrize("at", [0, 1900, 3000, 7900, 13_000])
def test_a_burst_anywhere_gives_the_patterns_of_one_block(at, seen_before):
    rng = random.Random(at)
    rows = usual_rows(rng, 13_000)
    for item in NEW:
        for row in rng.sample(rows, seen_before):
            row.append(item)
    rows[at:at] = burst_rows(rng, 260)
    whole, blocks, carried = Stream("3%"), Stream("3%", block_size=2000), 0
    whole.update(rows)
    for start in range(0, len(rows), 500):
        blocks.update(rows[start : start + 500])
        carried = max(carried, len(blocks.summary.tracked))
    assert blocks.summary.merged >= 8000
    assert carried < 6000
    assert {each.items for each in blocks.patterns()} == {each.items for each in whole.patterns()}


def test_a_burst_of_new_items_that_is_frequent_is_counted_exactly():
    rng = random.Random(0)
    rows = usual_rows(rng, 8000) + burst_rows(rng, 340)
    whole, blocks = Stream("3%", 0), Stream("3%", 0, block_size=2000)
    whole.update(rows)
    blocks.update(rows)
    ours, exact = ({p for p in each.patterns() if p.items[0] in NEW} for each in (blocks, whole))
    assert len(exact) > len(NEW)
    assert ours == exact


def test_a_late_burst_of_common_items_adds_few_patterns():
    rng = random.Random(0)
    burst = [[f"i{item}" for item in range(17) if rng.random() < 0.85] for _ in range(330)]
    rows = usual_rows(rng, 13_000) + burst
    whole, blocks = Stream("3%"), Stream("3%", block_size=2000)
    whole.update(rows)
    blocks.update(rows)
    assert len(blocks.patterns()) < 10 * len(whole.patterns())
    blocks.summary = replace(blocks.summary, pair_bounds=pair_bounds.PairBounds())
    assert len(blocks.patterns()) > 50 * len(whole.patterns())


@pytest.mark.parametrize("most_items", [2, 4, 128])
@pytest.mark.parametrize("kind", KINDS)
def test_the_promises_hold_within_cliques(kind, most_items, monkeypatch):
    monkeypatch.setattr(summary, "SMALL_BLOCK", 1)
    monkeypatch.setattr(pair_bounds, "MOST_ITEMS", most_items)
    for seed in range(25):
        rng = random.Random(seed)
        rows = kind(rng, 170) + [rng.sample(ITEMS, 5) for _ in range(rng.randint(0, 25))]
        sigma, delta = rng.choice(["0.1", "0.3", "0.5"]), rng.choice(["0", "0.1", "0.4"])
        stream = Stream(sigma, delta, block_size=rng.choice([20, 45]), jobs=1)
        stream.update(rows)
        kept, runner = stream.summary, Runner(1)
        for pair, bound in zip(
            combinations(kept.pair_bounds.names, 2), kept.pair_bounds.bounds, strict=True
        ):
            assert sum(set(pair) <= set(row) for row in rows[: kept.merged]) <= bound
        search = kept._ceiling_search(kept.waiting_rows(), runner)
        choice = search.within_cliques(kept.pair_bounds, kept.least - 1, 1000)
        with monkeypatch.context() as patch:
            patch.setattr(
                summary.Summary, "candidates", lambda it, *_, c=choice, r=runner: it._bounded(c, r)
            )
            check_promises(rows, stream.patterns(), sigma, delta, tight=True)


def test_a_trend_is_merged_without_waiting():
    stream = Stream("30%", block_size=1000)
    stream.update(burst_rows(random.Random(0), 1600))
    assert stream.summary.merged == 1000
    assert len(stream.summary.tracked) > summary.SOME_NEW


@pytest.mark.parametrize("room", [1, 3, 1000])
def test_the_promises_hold_around_a_burst(room, monkeypatch):
    monkeypatch.setattr(summary, "SMALL_BLOCK", 1)
    monkeypatch.setattr(summary, "LISTED_ITEMS", room)
    monkeypatch.setattr(summary, "LISTED_PER_TRACKED_ITEM", 0)
    for seed in range(80):
        rng = random.Random(seed)
        rows, budget = newcomers(rng, 200), rng.choice([0, BUDGET])
        sigma, delta = rng.choice(["0.05", "0.15", "0.3"]), rng.choice(["0", "0.1", "0.4"])
        stream = Stream(sigma, delta, block_size=rng.choice([10, 25, 60]), budget=budget, jobs=1)
        for stop in (70, 140, 200):
            stream.update(rows[stream.seen : stop])
            check_promises(rows[:stop], stream.patterns(), sigma, delta, tight=budget == BUDGET)


@pytest.mark.parametrize("kind", KINDS)
def test_a_summary_without_item_bounds_goes_on_honestly(kind):
    for seed in range(15):
        rng = random.Random(seed)
        rows, sigma = kind(rng, 200), rng.choice(["0.1", "0.3"])
        stream = Stream(sigma, "0.3", block_size=20, budget=rng.choice([0, BUDGET]), jobs=1)
        stream.update(rows[:100])
        old = stream.summary
        implied = ItemBounds.implied_by(old.tracked, old.ceiling)
        for item, count in Counter(item for row in rows[: old.merged] for item in row).items():
            assert count <= implied.of([item])[0]
        stream.summary = replace(old, item_bounds=implied)
        stream.update(rows[100:])
        check_promises(rows, stream.patterns(), sigma, "0.3", tight=False)


@pytest.mark.parametrize("room", [1, 10, 50])
def test_item_bounds_hold_in_bounded_room_among_ever_new_items(room):
    rng, bounds, counts = random.Random(room), ItemBounds({}, 0), Counter()
    for block in range(60):
        rows = [{*row, f"n{block}.{at}"} for at, row in enumerate(usual_rows(rng, 100))]
        counts.update(item for row in rows for item in row)
        bounds = bounds.after(Transactions.from_sets(rows), room)
        assert len(bounds.listed) <= 2 * room
    assert all(map(int.__le__, counts.values(), bounds.of(counts)))
    assert bounds.listed["i0"] == counts["i0"]
    assert bounds.others <= 2 * counts.total() / room


def test_columns_that_share_a_name_are_one_item():
    rows = Transactions(["a", "a"], Ragged.from_rows([[0], [1]] * 100))
    stream = Stream("0.9", block_size=50)
    stream.update(rows)
    assert stream.patterns() == [(("a",), 200, 200, False)]


def test_a_state_file_keeps_the_item_bounds(tmp_path):
    stream = Stream("3%", block_size=100)
    stream.update(usual_rows(random.Random(0), 400))
    state.save(str(tmp_path / "state"), stream.summary)
    assert stream.summary.item_bounds.listed
    assert state.load(str(tmp_path / "state"))[0].item_bounds == stream.summary.item_bounds


def test_a_state_of_version_1_allows_any_item_its_ceiling():
    old = state.load(str(FIXTURES / "stream-v1.state"))[0]
    assert old.item_bounds.of(["never seen"])[0] == old.ceiling > 0
