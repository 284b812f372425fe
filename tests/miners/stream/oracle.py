"""Streams that are hard to summarise, and the three promises checked by brute force."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

ITEMS = "abcdefg"


def _row(rng, chances):
    return [item for item, chance in zip(ITEMS, chances, strict=True) if rng.random() < chance]


def steady(rng, size):
    chances = [rng.uniform(0.1, 0.9) for _ in ITEMS]
    return [_row(rng, chances) for _ in range(size)]


def drifting(rng, size):
    before, after = ([rng.random() for _ in ITEMS] for _ in range(2))
    return [
        _row(rng, [a + (b - a) * at / size for a, b in zip(before, after, strict=True)])
        for at in range(size)
    ]


def bursts(rng, size):
    rows = []
    while len(rows) < size:
        rows += [rng.sample(ITEMS, rng.randint(0, len(ITEMS)))] * rng.randint(1, size // 4 + 1)
    return rows[:size]


def ordered(rng, size):
    return sorted(steady(rng, size), key=rng.choice([len, tuple]), reverse=rng.random() < 0.5)


def parting(rng, size):
    """Items that always came together go their own ways, or the reverse."""
    together = [rng.choice([ITEMS[:5], ITEMS[3:], ITEMS[:4]]) for _ in range(size // 2)]
    apart = [rng.sample(ITEMS, rng.randint(1, 3)) for _ in range(size - size // 2)]
    return [list(row) for row in (together + apart)[:: rng.choice([1, -1])]]


def newcomers(rng, size):
    """A burst of four items that are otherwise absent or rare, at the start, middle or end."""
    usual = [rng.uniform(0.1, 0.9) for _ in ITEMS[:3]]
    rare = [rng.choice([0, 0, 0.03, 0.1]) for _ in ITEMS[3:]]
    burst = [_row(rng, usual + [0.8] * 4) for _ in range(rng.randint(0, size // 3))]
    rows = [_row(rng, usual + rare) for _ in range(size - len(burst))]
    at = rng.choice([0, len(rows) // 2, len(rows)])
    return rows[:at] + burst + rows[at:]


KINDS = [steady, drifting, bursts, ordered, parting, newcomers]


def subsets(items):
    return (
        frozenset(subset)
        for size in range(1, len(items) + 1)
        for subset in combinations(items, size)
    )


def supports(rows):
    counts = Counter()
    for row, repeats in Counter(map(frozenset, rows)).items():
        for subset in subsets(row):
            counts[subset] += repeats
    return counts


def closed_sets(rows, least):
    counts = supports(rows)
    items = {item for row in rows for item in row}
    return {
        found: count
        for found, count in counts.items()
        if count >= least and all(counts[found | {item}] < count for item in items - found)
    }


def check_promises(rows, patterns, sigma, delta, *, tight=True, exact=False):
    """`patterns` are (items, support, support_max, below_threshold)."""
    counts, least = supports(rows), Fraction(sigma) * len(rows)
    assert len({frozenset(pattern[0]) for pattern in patterns}) == len(patterns)
    best = Counter()
    for items, lower, upper, is_below in patterns:
        assert items
        assert lower <= counts[frozenset(items)] <= upper
        assert is_below == (upper < least)
        assert not tight or upper - lower <= least
        assert not exact or lower == upper
        for subset in subsets(items):
            best[subset] = max(best[subset], upper)
    for found, count in counts.items():
        assert count < least or best[found] >= (1 - Fraction(delta)) * count, found
    if exact and not Fraction(delta):
        assert {frozenset(p[0]): p[1] for p in patterns} == closed_sets(rows, least)
