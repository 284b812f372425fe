"""Every option, in random combinations, against the definitions in exact arithmetic."""

import pickle
from fractions import Fraction
from functools import cache
from itertools import combinations
from random import Random

import pytest

from orepipe.miners.core.errors import DataError, LimitError
from orepipe.miners.itemsets import association_rules, frequent_itemsets, rules, scope, search
from orepipe.miners.itemsets import best as ranked_search
from tests.miners.itemsets import oracle

SORTS = ["leverage", "lift", "confidence", "support"]


def drawn(random):
    """Small data with many ties, or now and then enough rows for every form of a node."""
    shape = random.randint(1, 30), random.randint(2, 8), random.uniform(0.2, 0.95)
    if random.random() < 0.06:
        shape = random.choice([(700, 11, 0.93), (1500, 60, 0.012), (300, 14, 0.25)])
    rows = oracle.random_rows(random.random(), *shape) * random.choice([1, 1, 1, 5])
    return [[f"i{item}" for item in row] for row in rows]


def shared_options(random, items):
    """Returns them with the items that are still free to be named."""
    items = random.sample(items, len(items))
    options = {
        "min_count": random.choice([None, 1, 2, 3, 6]),
        "top": random.choice([None, 0, 1, 2, 5, 20]),
        "min_size": random.choice([1, 1, 1, 2, 3]),
        "max_size": random.choice([3, 4, 5]),
        "with_items": [items.pop() for _ in range(2) if items and random.random() < 0.15],
        "without_items": [items.pop() for _ in range(2) if items and random.random() < 0.15],
    }
    return options, items


def least(options, rows):
    return options["min_count"] or (5 if len(rows) >= 100 else 2)


def fits(items, options):
    return (
        options["min_size"] <= len(items) <= (options["max_size"] or 99)
        and set(options["with_items"]) <= set(items)
        and not set(options["without_items"]) & set(items)
    )


def best(ranked, options):
    top = 100 if options["top"] is None and options["min_count"] is None else options["top"]
    return ranked[: top or None]


def extents(rows):
    columns = {
        item: sum(1 << at for at, row in enumerate(rows) if item in row)
        for item in {item for row in rows for item in row}
    }

    @cache
    def extent(items):
        return extent(items[1:]) & columns.get(items[0], 0) if items else (1 << len(rows)) - 1

    return extent


def subsets(items, sizes):
    return (part for size in sizes for part in combinations(items, size))


def expected_rules(rows, options):
    extent, total, found = extents(rows), len(rows), []

    def support(items):
        return extent(tuple(sorted(items))).bit_count()

    for items in oracle.frequent(rows, least(options, rows)):
        if not fits(items, options):
            continue
        for then in subsets(items, range(1, min(len(items) - 1, options["max_then"]) + 1)):
            first = tuple(item for item in items if item not in then)
            both, x, y = support(items), support(first), support(then)
            measures = {
                "leverage": Fraction(both * total - x * y, total**2),
                "lift": Fraction(both * total, x * y),
                "confidence": Fraction(both, x),
                "support": both,
            }
            if (
                set(options["if_items"]) <= set(first)
                and set(options["then_items"]) <= set(then)
                and measures["confidence"] >= options["min_confidence"]
                and measures["lift"] >= options["min_lift"]
                and (
                    options["redundant"]
                    or all(
                        support(part + then) * x < both * support(part)
                        for part in subsets(first, range(len(first)))
                    )
                )
            ):
                found.append((-measures[options["sort"] or "leverage"], -both, first, then, x, y))
    kept, families = [], []
    for _, both, first, then, x, y in sorted(found):
        own = extent(tuple(sorted(first + then)))
        if all(2 * (own & other).bit_count() < (own | other).bit_count() for other in families):
            kept.append((first, then, -both, x, y))
            families += [own] * options["distinct"]
    return best(kept, options)


@pytest.fixture(params=[range(400), range(400, 800)])
def seeds(request, monkeypatch):
    """The second half takes the ways of large searches: many tasks, bands and rounds."""
    if request.param.start:
        monkeypatch.setattr(search, "TASK_ITEMS", 60)
        monkeypatch.setattr(search, "TASK_STEPS", 100)
        monkeypatch.setattr(ranked_search, "STEPS_PER_LOOK", 100)
        monkeypatch.setattr(ranked_search, "DEEP_STEPS_PER_TOP_STEP", 0)
        monkeypatch.setattr(ranked_search, "LOW_BAR", 1)
        monkeypatch.setattr(ranked_search, "STEPS_ALONE", 10)
        monkeypatch.setattr(rules, "RANKED_PER_DISTINCT", 1)
        monkeypatch.setattr(rules, "MANY_ITEMS", 0)
        monkeypatch.setattr(scope, "COMMON", 2)
    return request.param


def test_rules(seeds):
    results = 0
    for seed in seeds:
        random = Random(seed)
        rows = drawn(random)
        options, items = shared_options(random, sorted({item for row in rows for item in row}))
        options |= {
            "sort": random.choice([None, None, *SORTS]),
            "max_then": random.choice([1, 1, 1, 2, 3]),
            "min_confidence": random.choice([0, 0, 0, Fraction(1, 2), Fraction(2, 3), 1]),
            "min_lift": random.choice([0, 0, 0, 1, Fraction(6, 5), 2]),
            "redundant": random.random() < 0.4,
            "distinct": random.random() < 0.2,
            "if_items": [items.pop() for _ in range(2) if items and random.random() < 0.12],
        }
        sides = range(min(2, options["max_then"]))
        options["then_items"] = [items.pop() for _ in sides if items and random.random() < 0.2]
        named = sum(len(options[f"{side}_items"]) for side in ("if", "then", "with"))
        smallest = max(2, named, options["min_size"])
        options["max_size"] = max(smallest, options["max_size"] - random.randrange(2))
        found = [
            (*rule[:3], rule.if_support, rule.then_support)
            for rule in association_rules(rows, **options, jobs=1 + seed % 2)
        ]
        expected = expected_rules(rows, options)
        is_ranked = options["top"] is not None or options["sort"] or options["distinct"]
        if options["min_count"] and not is_ranked:
            found, expected = sorted(found), sorted(expected)
        assert found == expected, (seed, options)
        results += bool(found)
    assert results > len(seeds) // 3


@pytest.mark.parametrize(("common", "tail"), [(2, 0), (256, 200)])
def test_certain_rules_are_found_from_their_if_sides(common, tail, monkeypatch):
    monkeypatch.setattr("orepipe.miners.itemsets.extents.TAIL_WORDS", tail)
    monkeypatch.setattr(rules, "MANY_ITEMS", 0)
    monkeypatch.setattr(scope, "COMMON", common)
    certain = 0
    for seed in range(150):
        random = Random(seed)
        rows = drawn(random)
        if seed % 25 == 0:  # more rows than the tail holds
            rows = [[f"i{it}" for it in row] for row in oracle.random_rows(seed, 6000, 9, 0.4)]
        for row in rows:
            row += ["x"] * (
                ("i0" in row and "i1" in row) or ("i2" in row and random.random() < 0.99)
            )
        options, _ = shared_options(random, sorted({item for row in rows for item in row}))
        options |= {
            **dict.fromkeys(("with_items", "if_items", "then_items"), ()),
            "sort": "confidence",
            "max_then": 1,
            "top": random.choice([1, 3, 10]),
            "min_confidence": 0,
            "min_lift": random.choice([0, 0, Fraction(6, 5)]),
            "redundant": random.random() < 0.4,
            "distinct": random.random() < 0.2,
        }
        found = [
            (*it[:3], it.if_support, it.then_support) for it in association_rules(rows, **options)
        ]
        assert found == expected_rules(rows, options), (seed, options)
        certain += len(found) == options["top"] and found[-1][2] == found[-1][3]
    assert certain > 50


@pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
def test_itemsets(kind, seeds):
    for seed in seeds:
        random = Random(seed)
        rows = drawn(random)
        options, _ = shared_options(random, sorted({item for row in rows for item in row}))
        options["max_size"] = random.choice([None, options["max_size"]])
        supports = oracle.supports(rows, least(options, rows), kind)
        ranked = sorted(supports.items(), key=lambda pair: (-pair[1], pair[0]))
        expected = best([pair for pair in ranked if fits(pair[0], options)], options)
        found = list(frequent_itemsets(rows, kind=kind, **options, jobs=1 + seed % 3))
        if options["min_count"] and options["top"] is None:
            found, expected = sorted(found), sorted(expected)
        assert found == expected, (seed, options)


@pytest.mark.parametrize("kind", ["all", "closed", "maximal"])
def test_changes(kind, seeds):
    for seed in seeds[:150]:
        random = Random(seed)
        now, before = drawn(random), drawn(random)
        items = sorted({item for row in now + before for item in row})
        options, _ = shared_options(random, items)
        sides, frequent = (extents(now), extents(before)), set()
        share = {"min_count": None, "min_support": "25%"} if options["min_count"] == 6 else {}
        for rows in (now, before):
            needed = -(-len(rows) // 4) if share else least(options, rows)
            frequent.update(oracle.frequent(rows, needed))
        counts = {each: tuple(side(each).bit_count() for side in sides) for each in frequent}
        left = dict(counts)
        for each, pair in counts.items():
            for part in combinations(each, max(0, len(each) - 1)):
                if kind == "maximal" or (kind == "closed" and counts[part] == pair):
                    left.pop(part, None)
        ranked = sorted(
            (-abs(Fraction(a, len(now)) - Fraction(b, len(before))), -a, each, b)
            for each, (a, b) in left.items()
            if fits(each, options)
        )
        expected = [(each, -a, len(now), b, len(before)) for _, a, each, b in ranked]
        found = frequent_itemsets(now, against=before, kind=kind, **options | share)
        assert list(found) == best(expected, options), (seed, options)


def test_against_no_rows_every_set_is_new():
    assert list(frequent_itemsets([["a"]] * 3, against=[])) == [(("a",), 3, 3, 0, 0)]
    assert list(frequent_itemsets([], against=[["a"]] * 3)) == [(("a",), 0, 0, 3, 3)]


def test_given_sets_are_counted_in_their_order_however_rare():
    rows, sets = [["a", "b"], ["a"], ["c"]], [["b", "a"], ["a", "new"], ["a"]]
    counted = [(("a", "b"), 1), (("a", "new"), 0), (("a",), 2)]
    assert list(frequent_itemsets(rows, count=sets)) == counted
    assert list(frequent_itemsets(rows, count=sets, top=2)) == [counted[2], counted[0]]
    assert list(frequent_itemsets(rows, count=sets, min_count=1, min_size=2)) == counted[:1]
    changes = frequent_itemsets(rows, count=sets, against=[["new", "a"]], top=1)
    assert list(changes) == [(("a", "new"), 0, 3, 1, 1)]


def test_countless_ties_are_not_listed():
    names = [f"{item:03}" for item in range(300)]
    found = frequent_itemsets([names] * 5, kind="all", top=3)
    assert [each.items for each in found] == [tuple(names[:size]) for size in (1, 2, 3)]
    for sort in SORTS:
        for redundant in (False, True):
            (rule,) = association_rules([names] * 5 + [[]], top=1, sort=sort, redundant=redundant)
            assert rule[:2] == (("000",), ("001",))


def test_a_minimum_is_compared_exactly():
    rows = [["a", "b"]] * 7 + [["a"]] * 3 + [[]] * 2
    assert len(list(association_rules(rows, min_lift="1.2"))) == 2
    assert len(list(association_rules(rows, min_lift="1.2000000000000000000001"))) == 0
    assert len(list(association_rules(rows, min_lift="1e30"))) == 0


def test_an_unknown_item_is_met_with_the_nearest_names():
    rows = [["Whole milk", "colour=red", "rye bread"]] * 2
    for typed, offered in ("whole mlik", "Whole milk"), ("red", "colour=red"):
        with pytest.raises(DataError, match=f"no item '{typed}'; did you mean '{offered}'"):
            association_rules(rows, then_items=typed)


def test_the_limit_holds_for_a_ranking_too():
    found = frequent_itemsets([["a", "b"]] * 2 + [["b"]], kind="all", top=0, limit=2)
    assert [next(found), next(found)] == [(("b",), 3), (("a",), 2)]
    with pytest.raises(LimitError, match="more than 2 itemsets"):
        next(found)


def test_a_rule_keeps_its_figures_through_pickling():
    (rule,) = association_rules([["a", "b"]] * 3 + [["a"], [], []], top=1)
    copy = pickle.loads(pickle.dumps(rule))
    assert (*copy, copy.leverage, copy.conviction, copy.rows) == (*rule, 1 / 6, 2.0, 6)
