"""Finds the items that a list page's example records come from, and the items like them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from math import log

from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.marking import common_ancestor
from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.reading import children, next_sibling
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Fields, Place

# How many of the tightest ways to place the first record are followed up.
MAX_STARTS = 8

# The first and the last of the siblings that hold a record.
Spread = tuple[int, int]
Parts = frozenset[tuple[int, frozenset[str]]]


@dataclass(frozen=True)
class ListItems:
    """The examples' items, where all the items start, and how many siblings one takes."""

    windows: list[list[int]]  # the nodes of each record's values
    spreads: list[Spread]
    starts: list[int]
    siblings: int
    joined: frozenset[int] = frozenset()  # nodes like the starts that continue an item

    @property
    def examples(self) -> list[int]:
        return [first for first, _ in self.spreads]


def find_items(page: ExamplePage, records: Sequence[Fields]) -> ListItems:
    layout = ListPage(page)
    return layout.items_at(layout.place_records(records))


class ListPage:
    def __init__(self, page: ExamplePage) -> None:
        self._page = page
        self._tree = tree = page.tree
        self.depths = [0] * len(tree)
        self._paths = page.paths
        for node in range(1, len(tree)):
            self.depths[node] = self.depths[tree.parents[node]] + 1

    def items_at(self, windows: list[list[int]]) -> ListItems:
        depth = self.item_depth(windows)
        spreads = [(self.ancestor(w[0], depth), self.ancestor(w[-1], depth)) for w in windows]
        if any(left[1] >= right[0] for left, right in pairwise([(0, 0), *sorted(spreads)])):
            raise DataError(
                f"the records of the page {self._tree.id} overlap, or are not items of a list",
                "each record's values must stand together, apart from those of the others",
                file=self._tree.id,
            )
        starts = self.starts_like(spreads, windows)
        joined = self._joined(spreads)
        starts = [each for each in starts if each not in joined]
        is_run = any(first != last for first, last in spreads)
        siblings = self.longest_run(starts, spreads) if is_run else 1
        return ListItems(windows, spreads, starts, siblings, joined)

    def _joined(self, spreads: Sequence[Spread]) -> frozenset[int]:
        """The later terms of each `dt dt dd`, if an example has several and each ends otherwise."""
        index, paths = self._page.index, self._paths
        is_shown = any(paths[next_sibling(index, first)] == paths[first] for first, _ in spreads)
        if not is_shown or any(paths[first] == paths[last] for first, last in spreads):
            return frozenset()
        like = {node for node, path in enumerate(paths) if path == paths[spreads[0][0]]}
        return frozenset(like.intersection(next_sibling(index, node) for node in like))

    def place_records(self, records: Sequence[Fields]) -> list[list[int]]:
        """For each record the nodes of its values: close together, and near the record before."""
        options = [
            [
                value_nodes(self._page.places(name, values))
                for name, each in record.items()
                for values in (each, each[1:][-1:])  # an item reaches to a field's last value
                if values
            ]
            for record in records
        ]
        chains = []
        for first in sorted(self._windows(options[0], []), key=self._size)[:MAX_STARTS]:
            chain, cost = [first], self._size(first) + first[0] / len(self._tree)
            for nodes in options[1:]:
                windows = self._windows(nodes, chain) or self._windows(nodes, [])
                step, window = min((self._cost(chain[-1], each), each) for each in windows)
                chain.append(window)
                cost += step
            if len(chain) == 1:
                cost += tuned.UNREPEATED_COST * (self._repeating_depth(first) is None)
            chains.append((cost, chain))
        return min(chains)[1]

    def item_depth(self, windows: Sequence[Sequence[int]]) -> int:
        """Just below where neighbouring records part, or for one record where the page repeats."""
        lowest = [common_ancestor(self._tree, window) for window in windows]
        if len(windows) == 1:
            alone = self.depths[lowest[0]] - (self._tree.labels[lowest[0]] == TEXT)
            return self._repeating_depth(windows[0]) or max(1, alone)
        firsts = sorted(window[0] for window in windows)
        depth = 1 + max(self.depths[common_ancestor(self._tree, two)] for two in pairwise(firsts))
        if len(windows) == 2:
            # They may be of two groups, such as the letters of an index, with many items in one.
            for window in windows:
                group = self.ancestor(window[0], depth)
                size, own = self._page.index.end_of(group) - group, window[-1] - window[0] + 3
                if len(window) > 1 and size > tuned.GROUP_SIZE * own:
                    depth = max(depth, self._repeating_depth(window) or 0)
        return depth

    def ancestor(self, node: int, depth: int) -> int:
        while self.depths[node] > depth:
            node = self._tree.parents[node]
        return node

    def starts_like(self, spreads: Sequence[Spread], windows: Sequence[Sequence[int]]) -> list[int]:
        """Nodes in a like container that hold enough of what the examples do."""
        tree, index = self._tree, self._page.index
        examples = [first for first, _ in spreads]
        values = [
            {self.look(node) for node in window if node < index.end_of(start)}
            for start, window in zip(examples, windows, strict=True)
        ]
        named = {classes for each in values for _, classes in each if classes}
        paths = {self._paths[each] for each in examples}
        containers = {tree.parents[each] for each in examples}
        classes = frozenset().union(*map(self._classes, examples))
        shapes = {
            (self.parts(sibling), sibling != first)
            for first, last in spreads
            for sibling in takewhile(last.__ge__, self._siblings_from(first))
            if self._paths[sibling] in paths
        }
        starts, of_another_class = {*examples}, []
        for node in (node for node, path in enumerate(self._paths) if path in paths):
            if not any(self._are_alike(tree.parents[node], each) for each in containers):
                continue
            is_passed_over = node < max(examples)
            if is_passed_over and tree.parents[node] not in containers:
                continue
            own = self._classes(node)
            if own & classes or own in map(self._classes, examples):
                held = self._paths_in(node)
                is_like = any(2 * sum(p in held for p, _ in each) >= len(each) for each in values)
                # A value that lacks its link keeps its class, but stands on another path.
                is_like = is_like or any(c in named for _, c in self.parts(node) if c != own)
            else:
                looks = self.parts(node)
                is_like = not is_passed_over and any(each <= looks for each in values)
                of_another_class += [node] * (not is_passed_over)
            if is_like and not self._continues_an_item(node, spreads, shapes):
                starts.add(node)
        # A class such as `deprecated` does not make it less of an item than those that it is like.
        contents = {self.parts(each) - {self.look(each)} for each in starts} - {frozenset()}
        for node in of_another_class:
            is_like = any(map(self.parts(node).issuperset, contents))
            if is_like and not self._continues_an_item(node, spreads, shapes):
                starts.add(node)
        return sorted(starts)

    def _continues_an_item(
        self, node: int, spreads: Sequence[Spread], shapes: set[tuple[Parts, bool]]
    ) -> bool:
        """Whether it is more like a later sibling of an example's item than like its first.

        `shapes` has the parts of each of those siblings, and whether it is a later one.
        """
        if self._tree.labels[node] == TEXT and not self._page.index.phrase_of(node):
            return True
        own = self.parts(node)
        differences = [(len(own ^ parts), is_later) for parts, is_later in shapes]
        return any(first < node <= last for first, last in spreads) or min(differences)[1]

    def longest_run(self, starts: Sequence[int], spreads: Sequence[Spread]) -> int:
        """The most siblings from one item's start to the next's, and one more to spare."""
        parents = self._tree.parents
        gaps = [(first, last + 1) for first, last in spreads]
        gaps += [
            (left, right) for left, right in pairwise(starts) if parents[left] == parents[right]
        ]
        longest = 0
        for first, end in gaps:
            for count, sibling in enumerate(self._siblings_from(first), 1):
                if sibling >= end:
                    break
                longest = max(longest, count)
        return longest + 1

    def _windows(
        self, options: Sequence[Sequence[int]], taken: Sequence[Sequence[int]]
    ) -> list[list[int]]:
        """Around each place of the rarest value, the nearest free place of each other value."""
        free = [
            [node for node in nodes if not any(each[0] <= node <= each[-1] for each in taken)]
            for nodes in options
        ]
        if not all(free):
            return []
        return [
            sorted(self._nearest(nodes, anchor) for nodes in free) for anchor in min(free, key=len)
        ]

    def _nearest(self, nodes: Sequence[int], anchor: int) -> int:
        at = bisect_left(nodes, anchor)
        neighbours = nodes[max(0, at - 1) : at + 1]
        return min(neighbours, key=lambda node: (self._size([node, anchor]), abs(node - anchor)))

    def _size(self, nodes: Sequence[int]) -> float:
        ancestor = common_ancestor(self._tree, nodes)
        return log(self._page.index.end_of(ancestor) - ancestor)

    def _cost(self, previous: Sequence[int], window: Sequence[int]) -> float:
        return self._size(window) + tuned.DISTANCE_COST * log(1 + abs(window[0] - previous[-1]))

    def _repeating_depth(self, window: Sequence[int]) -> int | None:
        """Of the lowest element that has a like sibling. Else of a run of siblings that recurs."""
        index, parents = self._page.index, self._tree.parents
        lowest = common_ancestor(self._tree, window)
        wanted = {self._paths[node] for node in window}
        node = parents[lowest] if self._tree.labels[lowest] == TEXT else lowest
        while node > 0:
            for sibling in children(index, parents[node]):
                is_like = self._paths[sibling] == self._paths[node] and sibling != node
                is_like = is_like and wanted <= self._paths_in(sibling)
                if is_like and self._may_be_item(node, sibling):
                    return self.depths[node]
            if node == lowest and self._recurs(lowest, window):
                return self.depths[node] + 1
            node = parents[node]
        return None

    def _may_be_item(self, node: int, sibling: int) -> bool:
        """The cells of a row are alike too, but are parts of one item."""
        classes, other = self._classes(node), self._classes(sibling)
        is_row = self._tree.labels[node] in ("tr", "li")
        return is_row or (
            self._tree.labels[node] != "td" and (classes == other or bool(classes & other))
        )

    def _recurs(self, parent: int, window: Sequence[int]) -> bool:
        first, last = (self.ancestor(n, self.depths[parent] + 1) for n in (window[0], window[-1]))
        rest = (each for each in children(self._page.index, parent) if not first <= each <= last)
        ends = {self.parts(first), self.parts(last)}
        return len(ends) == 2 and ends <= set(map(self.parts, rest))

    def _siblings_from(self, node: int) -> Iterator[int]:
        return children(self._page.index, self._tree.parents[node], node)

    def look(self, node: int) -> tuple[int, frozenset[str]]:
        """Its path, and the classes of its element."""
        is_text = self._tree.labels[node] == TEXT
        return self._paths[node], self._classes(self._tree.parents[node] if is_text else node)

    def parts(self, node: int) -> Parts:
        return frozenset(map(self.look, range(node, self._page.index.end_of(node))))

    def _are_alike(self, one: int, other: int) -> bool:
        """Whether two elements of one path, and their ancestors, share classes or else ids."""
        while one != other:
            ours, theirs = self._classes(one), self._classes(other)
            if ours or theirs:
                if not ours & theirs:
                    return False
            elif self._tree.labels[one] != "section" and self._id(one) != self._id(other):
                return False
            one, other = self._tree.parents[one], self._tree.parents[other]
        return True

    def _paths_in(self, node: int) -> set[int]:
        return set(self._paths[node : self._page.index.end_of(node)])

    def _classes(self, node: int) -> frozenset[str]:
        return frozenset(self._page.index.packed.attribute(node, "class").split())

    def _id(self, node: int) -> str:
        return self._page.index.packed.attribute(node, "id").rstrip("0123456789")


def value_nodes(places: Sequence[Place]) -> list[int]:
    """A value's whole places. Parts of texts count too where they may be all that an item has."""
    whole = [place for place in places if place.span.is_whole]
    short = [
        p for p in places if len(p.span.text) <= p.span.end - p.span.start + tuned.OTHER_CHARACTERS
    ]
    in_text = [place for place in short if not place.source.startswith("@")]
    return sorted({place.node for place in [*whole, *in_text] or places})
