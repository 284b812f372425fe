"""A few large frequent patterns in polynomial time: the template that a site's pages share.

A pattern starts as the root and marks of a typical tree. It takes that tree's other nodes, those at
the most common paths first, whenever it stays frequent. Then it grows by single insertions until it
is maximal.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.renumber import count_up
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.trees.forest import PatternBatch, Reduced
from orepipe.miners.trees.insertions import Inserter
from orepipe.miners.trees.matching import Matcher
from orepipe.miners.trees.query import Query

# Paths are counted, and seeds are taken, in about this many trees at most.
SAMPLE = 200
SPARE_SEEDS = 3


class Pattern(NamedTuple):
    labels: array[int]
    parents: array[int]
    holders: array[int]


def greedy_patterns(reduced: Reduced, query: Query, runner: Runner) -> PatternBatch:
    wanted = query.greedy or 1
    max_size = reduced.largest_tree if query.max_size is None else query.max_size
    seeds = (
        (start, order)
        for order in _typical_trees(reduced, max(SAMPLE, wanted))
        if (start := _start(reduced, max_size, order))
    )
    grown = {
        (pattern.labels.tobytes(), pattern.parents.tobytes()): pattern
        for pattern in runner.map(_grow, (reduced, max_size), islice(seeds, wanted + SPARE_SEEDS))
        if _size(reduced, pattern.labels) >= query.min_size
    }
    rest = list(grown.values())
    chosen: list[Pattern] = []
    covered: set[int] = set()
    while rest and len(chosen) < wanted:
        # Another template comes before a variant of one that is already there.
        best = max(rest, key=lambda each: (_mostly_new(each.holders, covered), len(each.labels)))
        rest.remove(best)
        chosen.append(best)
        covered.update(best.holders)
    return _batch(reduced, chosen)


def _mostly_new(trees: Sequence[int], covered: set[int]) -> bool:
    return 2 * len(covered.intersection(trees)) < len(trees)


def _typical_trees(reduced: Reduced, sample_size: int) -> Iterator[list[int]]:
    """Trees unlike each other, each as its nodes in the order in which they are to be tried."""
    trees = [tree for tree, _ in enumerate(reduced.weights) if _nodes(reduced, tree)]
    sample = trees[:: 1 + len(trees) // sample_size]
    numbers: dict[tuple[int, int, int], int] = {}
    paths = {tree: _paths(reduced, tree, numbers) for tree in sample}
    weight: Counter[int] = Counter()
    for tree in sample:
        weight.update(dict.fromkeys(paths[tree].values(), reduced.weights[tree]))
    sampled_share = sum(reduced.weights[tree] for tree in sample) / sum(reduced.weights)
    common = {path for path in weight if weight[path] >= reduced.min_count * sampled_share}
    fresh = set(common)
    while paths:
        seed = max(
            paths,
            key=lambda tree: [
                len(among.intersection(paths[tree].values())) for among in (fresh, common)
            ],
        )
        path_of = paths.pop(seed)
        fresh.difference_update(path_of.values())
        yield [node for _, node in sorted((-weight[path], node) for node, path in path_of.items())]


def _nodes(reduced: Reduced, tree: int) -> range:
    return range(reduced.offsets[tree], reduced.offsets[tree + 1])


def _paths(reduced: Reduced, tree: int, numbers: dict[tuple[int, int, int], int]) -> dict[int, int]:
    """A number for each node's path from the root, as in `/html/body/div[2]`."""
    path_of: dict[int, int] = {}
    seen: Counter[tuple[int, int]] = Counter()
    for node in _nodes(reduced, tree):
        step = path_of.get(reduced.parents[node], -1), reduced.labels[node]
        seen[step] += 1
        path_of[node] = numbers.setdefault((*step, seen[step]), len(numbers))
    return path_of


def _grow(job: tuple[Reduced, int], seed: tuple[set[int], list[int]]) -> Pattern:
    (reduced, max_size), (start, order) = job, seed
    growth = _Growth(reduced, max_size)
    growth.take(start)
    root = min(start)
    growth.take_what_fits([node for node in order if root < node < reduced.ends[root]])
    pattern, inserter = growth.pattern, Inserter(reduced)
    while _size(reduced, pattern.labels) < max_size and (larger := inserter.grown_by_one(*pattern)):
        pattern = Pattern(*larger)
    return pattern


def _start(reduced: Reduced, max_size: int, nodes: list[int]) -> set[int] | None:
    """A frequent pattern of just a root and the marks, with the most nodes below its root."""
    marked = [node for node in nodes if reduced.labels[node] >= reduced.plain_labels]
    roots = [node for node in nodes if reduced.can_root[node]]
    for root in sorted(roots, key=lambda node: (node - reduced.ends[node], node)):
        start = {root, *marked}
        for node in marked if reduced.induced else ():
            while node > root:
                node = reduced.parents[node]
                start.add(node)
        if -1 not in start and _Growth(reduced, max_size).take(start):
            return start
    return None


class _Growth:
    """A frequent pattern made of nodes of one tree."""

    def __init__(self, reduced: Reduced, max_size: int) -> None:
        self._reduced = reduced
        self._max_size = max_size
        self._matcher = Matcher(reduced)
        self.kept: set[int] = set()
        self.pattern = Pattern(array("i"), array("i"), count_up(len(reduced.weights)))

    def take_what_fits(self, nodes: list[int]) -> None:
        """As if node by node, but a whole run of them is tried at once."""
        at, run = 0, 1
        while at < len(nodes) and _size(self._reduced, self.pattern.labels) < self._max_size:
            more = set()
            for node in nodes[at : at + run]:
                parent = self._reduced.parents[node]
                if not self._reduced.induced or parent in self.kept or parent in more:
                    more.add(node)
            if more <= self.kept or self.take(more):
                at, run = at + run, run * 2
            elif run == 1:
                at += 1
            else:
                run //= 2

    def take(self, more: set[int]) -> bool:
        reduced = self._reduced
        nodes = sorted(self.kept | more)
        labels = array("i", map(reduced.labels.__getitem__, nodes))
        if _size(reduced, labels) > self._max_size:
            return False
        parents = array("i")
        for part, node in enumerate(nodes):
            parent = part - 1
            while parent >= 0 and reduced.ends[nodes[parent]] <= node:
                parent = parents[parent]
            parents.append(parent)
        self._matcher.set_pattern(labels, parents)
        holders = self._matcher.holders(self.pattern.holders, reduced.min_count)
        if holders is not None:
            self.kept |= more
            self.pattern = Pattern(labels, parents, holders)
        return holders is not None


def _size(reduced: Reduced, labels: array[int]) -> int:
    marks = range(reduced.plain_labels, len(reduced.names))
    return len(labels) - sum(label in labels for label in marks)


def _batch(reduced: Reduced, patterns: list[Pattern]) -> PatternBatch:
    marks = array("i")
    for pattern in patterns:
        places = (
            (mark, part)
            for part, label in enumerate(pattern.labels)
            for mark in reduced.marks_of[label]
        )
        marks.extend(part for _, part in sorted(places))
    return PatternBatch(
        Ragged.from_rows(pattern.labels for pattern in patterns),
        Ragged.from_rows(pattern.parents for pattern in patterns).values,
        array("i", [sum(reduced.weights[tree] for tree in each.holders) for each in patterns]),
        marks,
        Ragged.from_rows(pattern.holders for pattern in patterns),
    )
