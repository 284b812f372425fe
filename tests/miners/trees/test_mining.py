import os
import random
from collections import deque
from dataclasses import replace

import pytest

from orepipe.miners.core.errors import DataError
from orepipe.miners.core.renumber import count_up
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.parallel.branches import Branch
from orepipe.miners.trees import Locator, Tree, frequent_subtrees
from orepipe.miners.trees.forest import Forest
from orepipe.miners.trees.groups import Grouping
from orepipe.miners.trees.mining import patterns_of
from orepipe.miners.trees.query import Query
from orepipe.miners.trees.reduction import Reducer
from orepipe.miners.trees.search import Search
from tests.miners.trees import oracle

ROUNDS = int(os.environ.get("OREPIPE_ROUNDS", "120"))


def as_dict(subtrees):
    found = [((tuple(tree.labels), tuple(tree.parents)), support) for tree, support in subtrees]
    assert len(dict(found)) == len(found), "a pattern was written twice"
    return dict(found)


def random_case(rng, marks):
    trees = oracle.random_forest(rng, "xyz"[:marks])
    options = {
        "min_count": rng.randint(1, len(trees)),
        "induced": rng.random() < 0.35,
        "by_root": rng.random() < 0.25,
        "min_size": rng.choice([0, 0, 0, 2]),
        "max_size": rng.choice([None, None, None, rng.randint(0, 5)]),
    }
    if options["max_size"] is not None:
        options["min_size"] = min(options["min_size"], options["max_size"])
    return trees, options


@pytest.mark.parametrize("marks", range(4))
@pytest.mark.parametrize("mode", ["all", "closed", "maximal"])
def test_equals_brute_force(mode, marks):
    rng = random.Random(f"{mode} {marks}")
    results = 0
    for _ in range(ROUNDS):
        trees, options = random_case(rng, marks)
        options |= {} if mode == "all" else {mode: True}
        subtrees = list(frequent_subtrees(trees, min_group=1, **options))
        assert as_dict(subtrees) == oracle.frequent(trees, **options), (trees, options)
        for pattern, _ in subtrees:
            assert list(pattern.marks) == list("xyz"[:marks])
            assert oracle.relabelled(pattern)[0] == tuple(pattern.labels)
        results += len(subtrees)
    assert results > ROUNDS // 2


@pytest.mark.parametrize("mode", ["closed", "maximal"])
def test_trees_with_few_repeated_labels_equal_brute_force(mode):
    """The same labels, nested in different ways. Most patterns lie in a tree in just one way."""
    rng = random.Random(mode)
    for _ in range(ROUNDS):
        trees = [oracle.random_tree(rng, 7, "a") for _ in range(rng.randint(2, 5))]
        for tree in trees:
            tree.labels = [rng.choice("abcdefg") if rng.random() < 0.1 else x for x in "abcdefg"]
        options = {"min_count": rng.randint(1, len(trees)), "induced": rng.random() < 0.3}
        options[mode] = True
        found = as_dict(frequent_subtrees(trees, **options))
        assert found == oracle.frequent(trees, **options), (trees, options)


@pytest.mark.parametrize("marks", range(3))
def test_greedy_patterns_are_maximal_and_exact(marks):
    rng = random.Random(marks)
    for _ in range(ROUNDS):
        trees, options = random_case(rng, marks)
        options |= {"min_size": 0}
        found = as_dict(frequent_subtrees(trees, greedy=2, min_group=1, **options))
        maximal = oracle.frequent(trees, maximal=True, **options)
        assert found.items() <= maximal.items(), (trees, options)
        assert bool(found) == bool(maximal), (trees, options)
        assert len(found) <= 2 or options["by_root"]


@pytest.mark.parametrize("marks", [0, 2])
def test_cutting_the_search_into_tiny_tasks_changes_nothing(marks):
    rng = random.Random(marks)
    cuts = 0
    for _ in range(ROUNDS // 3):
        trees = oracle.random_forest(rng, "xy"[:marks])
        query = Query(closed=rng.random() < 0.3, max_size=rng.choice([None, 3]))
        every = count_up(len(trees))
        reducer = Reducer(Forest.of(trees), every, query)
        *_, reduced = reducer.reduce(every, 1)
        whole = Branch((0,), 0, len(reduced.names))
        waiting, found = deque([whole]), []
        searches = [Search(reduced, query) for _ in range(3)]
        while waiting:
            batch, rest = rng.choice(searches).explore(waiting.popleft(), work=1)
            waiting.extendleft(reversed(rest))
            found += patterns_of(reduced, batch)
            cuts += bool(rest)
        assert found == patterns_of(reduced, Search(reduced, query).explore(whole)[0])
    assert cuts > ROUNDS


@pytest.mark.parametrize("induced", [False, True])
def test_images_equal_brute_force(induced):
    rng = random.Random(induced)
    for _ in range(ROUNDS):
        tree = oracle.random_tree(rng, 9, "aabc")
        patterns = [oracle.random_tree(rng, rng.randint(1, 4), "ab") for _ in range(4)]
        every = list(oracle.embeddings(tree.labels, tree.parents, induced))
        expected = [
            [
                sorted(
                    {nodes[part] for shape, nodes in every if shape == oracle.relabelled(pattern)}
                )
                for part in range(len(pattern))
            ]
            for pattern in patterns
        ]
        assert Locator(patterns, induced=induced).images(tree) == expected


def test_siblings_are_not_in_a_chain():
    chain, fork = Tree(list("abc"), [-1, 0, 1]), Tree(list("abc"), [-1, 0, 0])
    found = as_dict(frequent_subtrees([chain, fork], min_count=2, maximal=True))
    assert found == {(("a", "b"), (-1, 0)): 2, (("a", "c"), (-1, 0)): 2}


def test_equal_leaves_do_not_explode():
    star = Tree(["ul"] + ["li"] * 100, [-1] + [0] * 100)
    assert len(list(frequent_subtrees([star], min_count=1))) == 102


@pytest.mark.parametrize("induced", [False, True])
@pytest.mark.parametrize("mode", ["closed", "maximal"])
def test_closed_and_maximal_prune(mode, induced):
    """The shared part has over 2^60 subtrees, so a search that only filters would never end."""
    shared = oracle.random_tree(random.Random(1), 120, "a")
    shared.labels = [f"n{node}" for node in range(120)]
    trees = [Tree([*shared.labels, extra], [*shared.parents, 0]) for extra in ("x", "y", "x", "y")]
    found = as_dict(frequent_subtrees(trees, min_count=2, induced=induced, **{mode: True}))
    expected = {oracle.relabelled(tree): 2 for tree in trees}
    assert found == expected | ({oracle.relabelled(shared): 4} if mode == "closed" else {})


def test_marks_prune():
    """Over 2^60 patterns are frequent, but the mark hangs elsewhere in each tree."""
    labels = ["a", "b", *(f"n{node}" for node in range(60)), "m"]
    inside = Tree(labels, [-1, 0, *[1] * 60, 1], marks={"m": 62})
    outside = Tree(labels, [-1, 0, *[1] * 60, 0], marks={"m": 62})
    rooted_at_b = Tree(labels[1:], [-1, *[0] * 61], marks={"m": 61})
    last = Tree(["z", "m", *labels[:-1]], [-1, 0, 0, 2, *[3] * 60], marks={"m": 1})
    found = as_dict(frequent_subtrees([inside, outside, rooted_at_b, last], min_count=3))
    assert found == {(("@m",), (-1,)): 4}


def test_a_missing_mark_is_refused():
    with pytest.raises(DataError, match="tree 1: the mark x is missing"):
        frequent_subtrees([Tree(["a"], [-1], marks={"x": 0}), Tree(["a"], [-1])], min_count=1)


def test_a_group_costs_nothing_for_the_labels_of_the_others():
    class Counted(list):
        def __len__(self):
            asked.append(True)
            return super().__len__()

    asked = []
    trees = [Tree([f"r{at // 2}", "a", f"b{at}"], [-1, 0, 0]) for at in range(200)]
    forest = Forest.of(trees)
    forest = replace(forest, names=Counted(forest.names))
    found = list(
        Grouping(forest, count_up(200), Threshold(count=2), Query(by_root=True), print).groups()
    )
    assert [group.reduced.names for group in found] == sorted(["a", f"r{n}"] for n in range(100))
    assert len(asked) < 5


@pytest.mark.filterwarnings("ignore:skipped the group")
@pytest.mark.parametrize("marks", range(3))
def test_a_locator_agrees_with_the_support(marks):
    rng = random.Random(marks)
    for _ in range(ROUNDS // 2):
        trees, options = random_case(rng, marks)
        found = list(frequent_subtrees(trees, **options))
        locator = Locator(pattern for pattern, _ in found)
        held = zip(*map(locator.images, trees), strict=True)
        assert [sum(map(all, images)) for images in held] == [support for _, support in found]
