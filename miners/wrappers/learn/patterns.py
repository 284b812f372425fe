"""The structure that marked examples share, mined as an embedded subtree.

A. Nakamura and M. Kudo, Mining Frequent Trees with IndexedNode-Inclusion Constraints. An embedded
pattern still matches when elements are added around or between its nodes. The paper's patterns
are of tags alone, and too general to extract with, so here constant text is a label too.
"""

from collections.abc import Callable, Sequence

from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.trees.api import frequent_subtrees
from orepipe.miners.trees.marking import common_ancestor
from orepipe.miners.trees.tree import TEXT, Tree
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Place
from orepipe.miners.wrappers.model import MARK

# How far above the value its neighbourhood reaches, and how far away a neighbour may be.
LEVELS = 4
REACH = 40


def shared_pattern(
    places: Sequence[Place], constant_text: Callable[[int], str | None]
) -> Tree | None:
    """`constant_text` spells the phrases that belong to the template."""
    around = [_neighbourhood(place, constant_text) for place in places]
    for mined, _ in frequent_subtrees(around, min_count=len(around), greedy=1, runner=Runner(1)):
        labels = list(mined.labels)
        labels[mined.marks[MARK]] = places[0].page.tree.labels[places[0].node]
        if len(labels) > 2:
            return Tree(labels, list(mined.parents), marks=dict(mined.marks))
    return None


def has_text(pattern: Tree) -> bool:
    return any(label.startswith('"') for label in pattern.labels)


def _neighbourhood(place: Place, constant_text: Callable[[int], str | None]) -> Tree:
    """The node's nearest ancestors, the phrase before it, and the next if it is no further off."""
    page, node = place.page, place.node
    tree, index = page.tree, page.index
    root = node
    for _ in range(LEVELS):
        root = max(0, tree.parents[root])
    before = _first_phrase(page, range(node - 1, max(root, node - REACH), -1))
    end = index.end_of(node)
    last = index.end_of(common_ancestor(tree, [*before, node]) if before else root)
    after = _first_phrase(page, range(end, min(last, end + REACH)))
    if page.is_item and place.source.startswith("@"):  # another field, which the next may lack
        after = [each for each in after if constant_text(index.phrase_of(each))]
    kept = {root}
    for each in (node, *before, *after):
        while each not in kept:
            kept.add(each)
            each = tree.parents[each]
    nodes = sorted(kept)
    part = tree.restricted(nodes)
    part.marks = {MARK: nodes.index(node)}
    for at, each in enumerate(nodes):
        if each != node and tree.labels[each] == TEXT:
            text = constant_text(index.phrase_of(each))
            part.labels[at] = f'"{text}"' if text else TEXT
    return part


def _first_phrase(page: ExamplePage, nodes: range) -> list[int]:
    labels, index = page.tree.labels, page.index
    return [node for node in nodes if labels[node] == TEXT and index.phrase_of(node)][:1]
