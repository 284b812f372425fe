"""`top`, `contains`, `without` and the places of given patterns, against brute force."""

import random
import warnings

import pytest

from orepipe.miners.errors import DataError
from orepipe.miners.trees import Tree, frequent_subtrees, locate_subtrees
from orepipe.miners.trees.groups import Grouping
from tests.miners.trees import oracle
from tests.miners.trees.test_mining import ROUNDS, as_dict, random_case


def case_with_labels(rng, marks, mode):
    trees, options = random_case(rng, marks)
    labels = sorted({label for tree in trees for label in tree.labels})
    contains = rng.sample(labels, rng.randint(0, min(2, len(labels))))
    others = [label for label in labels if label not in contains]
    options["without"] = rng.sample(others, rng.randint(0, min(1, len(others))))
    options |= {} if mode == "all" else {mode: True}
    expected = oracle.frequent(trees, **options)
    expected = {shape: count for shape, count in expected.items() if {*contains} <= {*shape[0]}}
    return trees, options | {"contains": contains, "min_group": 1}, expected


@pytest.mark.parametrize("marks", range(3))
@pytest.mark.parametrize("mode", ["all", "closed", "maximal"])
def test_labels_and_top_equal_brute_force(mode, marks):
    rng = random.Random(f"{mode} {marks}")
    cut = 0
    for _ in range(ROUNDS):
        trees, options, expected = case_with_labels(rng, marks, mode)
        every = list(frequent_subtrees(trees, **options))
        assert as_dict(every) == expected, (trees, options)
        top = rng.choice([0, 1, 2, 5, 30])
        if top and options["min_count"] == 1 and mode != "maximal":
            del options["min_count"]
        best = sorted(every, key=lambda each: -each.support)[: top or None]
        assert list(frequent_subtrees(trees, top=top, **options)) == best, (trees, options)
        cut += len(best) < len(every)
    assert cut


@pytest.mark.parametrize("marks", range(3))
def test_places_equal_brute_force(marks):
    rng = random.Random(marks)
    found = 0
    for _ in range(ROUNDS):
        trees = oracle.random_forest(rng, "xy"[:marks])
        induced, by_root = rng.random() < 0.4, rng.random() < 0.3
        names = "xy"[: rng.choice([0, marks])]
        patterns = [oracle.random_tree(rng, rng.randint(1, 4), "aabz", names) for _ in range(6)]
        hosts = [
            oracle.relabelled(tree) if names else (tree.labels, tree.parents) for tree in trees
        ]
        every = [list(oracle.embeddings(*host, induced)) for host in hosts]
        located = locate_subtrees(trees, patterns, induced=induced, by_root=by_root)
        for pattern, places in zip(patterns, located, strict=True):
            shape = oracle.relabelled(pattern)
            right = [
                [nodes for each, nodes in listed if each == shape and not (by_root and nodes[0])]
                for listed in every
            ]
            assert [place.tree for place in places] == [at for at, own in enumerate(right) if own]
            assert all(tuple(place.nodes) in right[place.tree] for place in places)
            found += len(places)
    assert found > ROUNDS


def test_equal_supports_do_not_flood_the_top():
    wide = Tree([f"n{node}" for node in range(80)], [-1] + [0] * 79)
    found = list(frequent_subtrees([wide, wide], top=3, min_size=5))
    assert [support for _, support in found] == [2, 2, 2]


def test_the_best_closed_patterns_are_not_sought_among_the_rare_ones(monkeypatch):
    """Each record lacks another key, so that every set of keys is closed."""
    keys = [[f"k{key}" for key in range(64) if key != lacks] for lacks in range(64)]
    trees = [Tree(["root", *each], [-1] + [0] * 63) for each in keys]
    tried, groups = [], Grouping.groups
    monkeypatch.setattr(
        Grouping, "groups", lambda it, least: tried.append(least) or groups(it, least)
    )
    found = frequent_subtrees(trees, top=3, closed=True, induced=True)
    assert [support for _, support in found] == [64, 63, 63]
    assert min(tried) > 60


def test_contains_prunes():
    """Over 2^60 patterns are frequent, but the label hangs elsewhere in each tree."""
    shared = [f"n{node}" for node in range(60)]
    last = Tree(["a", *shared, "x"], [-1] + [0] * 61)
    first = Tree(["a", "x", *shared], [-1] + [0] * 61)
    found = as_dict(frequent_subtrees([first, last], min_count=2, contains="x"))
    assert found == {(("x",), (-1,)): 2, (("a", "x"), (-1, 0)): 2}


def test_a_closed_search_that_cannot_end_names_greedy(monkeypatch):
    monkeypatch.setattr("orepipe.miners.trees.mining.SLOW_SECONDS", 0)
    rng = random.Random(0)
    page = oracle.random_tree(rng, 200, "abc")
    trees = [oracle.mutated(rng, page, "abc") for _ in range(3)]
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning, match="`greedy`"):
        list(frequent_subtrees(trees, min_count=3, closed=True))


def test_an_unknown_label_is_refused_with_the_nearest():
    with pytest.raises(DataError, match="no tree has the label tabel; did you mean table"):
        frequent_subtrees([Tree(["table"], [-1])], top=1, contains="tabel")
