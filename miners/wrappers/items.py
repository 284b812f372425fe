"""Cuts a list page into its items. Each becomes a tree of its own, so no value can stray."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

from orepipe.miners.trees.packed import PackedTree
from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers.model import Rule
from orepipe.miners.wrappers.reading import children
from orepipe.miners.wrappers.scoring import Scorer, Sight
from orepipe.miners.wrappers.survey import Survey

# A page whose best item scores less has none.
LEAST_BEST = 0.45


class ItemFinder:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._scorer = Scorer([], rules, LEAST_BEST)

    def items(self, sight: Sight) -> Iterator[Survey]:
        """Items are judged against the best of them, as a change to the page affects all alike."""
        ranking = self._scorer.rank(sight)
        starts: dict[int, tuple[float, int]] = {}
        for rule in self._rules:
            hits = ranking[id(rule)].hits(LEAST_BEST)
            hits = [hit for hit in hits if _can_start(sight, hit.node, rule)]
            if hits and hits[0].score >= LEAST_BEST:
                needed = (rule.score or 0) * min(1.0, hits[0].score)
                for hit in hits:
                    if hit.score >= needed and hit.node not in starts:
                        starts[hit.node] = hit.score, rule.siblings
        kept = _without_wrappings(sight.survey, {node: each[0] for node, each in starts.items()})
        for node in kept:
            yield item_at(sight.survey, node, starts[node][1], kept)


def _can_start(sight: Sight, node: int, rule: Rule) -> bool:
    tag = sight.survey.page.label(node)
    return node > 0 and (tag == TEXT or f"tag 1: {tag}" in rule.clues)


def item_at(
    survey: Survey,
    start: int,
    siblings: int,
    starts: Sequence[int],
    spellings: dict[int, str] | None = None,
) -> Survey:
    """The item at `start`, of at most so many sibling nodes. It ends where another begins."""
    parent = survey.page.parent(start)
    last = list(islice(children(survey, parent, start), siblings))[-1]
    following = bisect_right(starts, start)
    end = min((survey.end_of(last), *starts[following : following + 1]))
    item = Survey(survey.page.part(parent, start, end), spellings)
    item.take_columns(survey, start)
    return item


def _without_wrappings(survey: Survey, scores: dict[int, float]) -> list[int]:
    """Of two that nest, the better, unless they are of one class, as replies to a comment are."""
    kept: dict[int, None] = {}
    open_items: list[int] = []
    for node in sorted(scores):
        while open_items and survey.end_of(open_items[-1]) <= node:
            open_items.pop()
        if open_items and not _are_of_one_class(survey.page, open_items[-1], node):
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
