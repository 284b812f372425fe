"""Cuts a list page into its items. Each becomes a tree of its own, so no value can stray."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

from orepipe.miners.trees.packed import PackedTree
from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.ranking import PageView, RuleRanker
from orepipe.miners.wrappers.apply.reading import children, next_sibling
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.model import Rule


class ItemFinder:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._ranker = RuleRanker([], rules, tuned.LEAST_BEST)

    def items(self, view: PageView) -> Iterator[tuple[int, PageIndex]]:
        """With their starts. They are judged against the best, as a change affects all alike."""
        ranking = self._ranker.rank(view)
        starts: dict[int, tuple[float, int]] = {}
        for rule in self._rules:
            hits = ranking[id(rule)].hits(tuned.LEAST_BEST)
            hits = [hit for hit in hits if _can_start(view, hit.node, rule)]
            if hits and hits[0].score >= tuned.LEAST_BEST:
                needed = (rule.score or 0) * min(1.0, hits[0].score)
                hits = [hit for hit in hits if hit.score >= needed]
                joined = {next_sibling(view.index, hit.node) for hit in hits if rule.joins}
                for hit in hits:
                    if hit.node not in starts and hit.node not in joined:
                        starts[hit.node] = hit.score, rule.siblings
        kept = _without_wrappings(view.index, {node: each[0] for node, each in starts.items()})
        for node in kept:
            yield node, item_at(view.index, node, starts[node][1], kept)


def _can_start(view: PageView, node: int, rule: Rule) -> bool:
    tag = view.index.packed.label(node)
    return node > 0 and (tag == TEXT or f"tag 1: {tag}" in rule.clues)


def item_at(
    index: PageIndex,
    start: int,
    siblings: int,
    starts: Sequence[int],
    spellings: dict[int, str] | None = None,
) -> PageIndex:
    """The item at `start`, of at most so many sibling nodes. It ends where another begins."""
    parent = index.packed.parent(start)
    last = list(islice(children(index, parent, start), siblings))[-1]
    following = bisect_right(starts, start)
    end = min((index.end_of(last), *starts[following : following + 1]))
    item = PageIndex(index.packed.part(parent, start, end), spellings)
    item.take_columns(index, start)
    return item


def _without_wrappings(index: PageIndex, scores: dict[int, float]) -> list[int]:
    """Of two that nest, the better, unless they are of one class, as replies to a comment are."""
    kept: dict[int, None] = {}
    open_items: list[int] = []
    for node in sorted(scores):
        while open_items and index.end_of(open_items[-1]) <= node:
            open_items.pop()
        if open_items and not _are_of_one_class(index.packed, open_items[-1], node):
            if scores[node] <= scores[open_items[-1]]:
                continue
            del kept[open_items.pop()]
        kept[node] = None
        open_items.append(node)
    return list(kept)


def _are_of_one_class(page: PackedTree, outer: int, inner: int) -> bool:
    tag, name = page.label(outer), page.attribute(outer, "class")
    is_same = tag == page.label(inner) and name == page.attribute(inner, "class")
    return is_same and (bool(name) or tag == "li")
