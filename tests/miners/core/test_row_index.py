import pickle
import random
from array import array

import pytest

from orepipe.miners.core import row_index
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.stream import greedy


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_comparing_all_pairs(seed, monkeypatch):
    monkeypatch.setattr(row_index, "SETS_PER_TASK", 25)
    rng = random.Random(seed)
    items = rng.choice([3, 40, 300])
    weights = [1 / (item + 1) for item in range(items)]

    def draw(longest):
        return set(rng.choices(range(items), weights, k=rng.randint(1, longest)))

    rows = [draw(40) for _ in range(rng.choice([0, 1, 64, 65, 1500]))]
    sets = (
        [draw(4) for _ in range(50)]
        + [set(), set()]
        + rows[:30]
        + [set(sorted(row)[1:]) or row for row in rows[:30]]
    )
    limits = array("q", [rng.choice([len(rows), rng.randint(0, len(rows))]) for _ in sets])
    expected = [
        [place for place in range(limit) if each <= rows[place]]
        for each, limit in zip(sets, limits, strict=True)
    ]
    index = row_index.RowIndex(Ragged.from_rows(rows), items)
    extents = [[place for place, row in enumerate(rows) if each <= row] for each in sets]
    assert list(pickle.loads(pickle.dumps(index)).extents(Ragged.from_rows(sets))) == extents
    assert list(index.supports(Ragged.from_rows(sets))) == list(map(len, extents))
    queries = index.queries(Ragged.from_rows(sets))
    assert sorted(queries.places) == list(range(len(sets)))
    assert list(queries.sets) == sorted(queries.sets)
    expected = [expected[place] for place in queries.places]
    question = queries, Runner(2), array("q", [limits[place] for place in queries.places])
    assert list(index.find(*question)) == expected
    assert list(index.find(*question, most=2)) == [found[:2] for found in expected]
    assert list(index.count(*question)) == list(map(len, expected))


@pytest.mark.parametrize("seed", range(30))
def test_greedy_picks_the_best_and_keeps_no_needless_one(seed):
    rng = random.Random(seed)
    options = [sorted(rng.sample(range(12), rng.randint(1, 4))) for _ in range(30)]
    left, expected = options, []
    while left:
        expected.append(max(range(12), key=lambda choice: sum(choice in each for each in left)))
        left = [each for each in left if expected[-1] not in each]
    assert list(greedy.pick(Ragged.from_rows(options), 12, 30)) == expected

    assigned = greedy.assign(
        Ragged.from_rows(options), array("i", range(12)), array("i", [-1] * 30)
    )
    assert all(choice in each for choice, each in zip(assigned, options, strict=True))
    kept = set(assigned)
    assert all(any(kept & set(each) == {choice} for each in options) for choice in kept)
