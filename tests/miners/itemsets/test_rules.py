from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from orepipe.miners.itemsets import association_rules, frequent_itemsets, search
from tests.miners.itemsets import oracle


def by_definition(rows, min_count, min_confidence):
    support = oracle.supports(rows, min_count, "all")
    for items, both in support.items():
        for size in range(1, len(items)):
            for first in combinations(items, size):
                second = tuple(item for item in items if item not in first)
                confidence = Fraction(both, support[first])
                if confidence >= min_confidence:
                    lift = confidence * len(rows) / support[second]
                    yield first, second, both, float(confidence), float(lift)


@pytest.mark.parametrize("task_size", [3, 1000])
def test_rules_agree_with_the_definition(task_size, monkeypatch):
    monkeypatch.setattr(search, "TASK_ITEMS", task_size)
    for seed in range(60):
        random = Random(seed)
        drawn = oracle.random_rows(seed, random.randrange(25), 6, random.random())
        rows = [[str(item) for item in row] for row in drawn]
        min_count, confidence = random.randint(1, 4), Fraction(random.randint(0, 10), 10)
        found = association_rules(rows, min_count=min_count, min_confidence=confidence, jobs=1)
        assert sorted(found) == sorted(by_definition(rows, min_count, confidence))


def test_confidence_is_compared_exactly():
    rows = [["a", "b"]] * 7 + [["a"]] * 18
    assert len(list(association_rules(rows, min_count=1, min_confidence=0.28))) == 2
    above = "0.280000000000000000000001"
    assert len(list(association_rules(rows, min_count=1, min_confidence=above))) == 1


def test_items_are_text_and_sorted():
    found = frequent_itemsets([[7, "b", "a"], ["a", "7", "b", 7]], 1, kind="maximal")
    assert list(found) == [(("7", "a", "b"), 2)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: frequent_itemsets(["milk tea"], 0.5), "not the text 'milk tea'"),
        (lambda: frequent_itemsets([], 5), "at most 1"),
        (lambda: frequent_itemsets([], 0.5, kind="free"), "`kind` must be"),
        (lambda: association_rules([], 0.5, min_confidence=80), "from 0 to 1"),
    ],
)
def test_a_mistake_is_named_at_the_call(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
