"""The structure that marked examples share, mined as an embedded subtree.

A. Nakamura and M. Kudo, Mining Frequent Trees with Node-Inclusion Constraints. An embedded
pattern still matches when elements are added around or between its nodes. The paper's patterns
are of tags alone, and too general to extract with, so here constant text is a label too.
"""

from collections.abc import Callable, Iterable, Sequence

from orepipe.miners.tasks import Runner
from orepipe.miners.trees.locating import Locator
from orepipe.miners.trees.marking import common_ancestor
from orepipe.miners.trees.tree import TEXT, Tree
from orepipe.miners.wrappers.model import MARK
from orepipe.miners.wrappers.survey import Survey
from orepipe.miners.wrappers.words import word_of

# How far above the value its neighbourhood reaches, and how far away a neighbour may be.
LEVELS = 4
REACH = 40


def shared_pattern(
    places: Sequence[tuple[Survey, int]], constant_text: Callable[[int], str | None]
) -> Tree | None:
    """`constant_text` spells the phrases that belong to the template."""
    from orepipe.miners.trees.api import frequent_subtrees

    around = [_neighbourhood(survey, node, constant_text) for survey, node in places]
    for mined, _ in frequent_subtrees(around, min_count=len(around), greedy=1, runner=Runner(1)):
        survey, node = places[0]
        labels = list(mined.labels)
        labels[mined.marks[MARK]] = survey.tree.labels[node]
        if len(labels) > 2:
            return Tree(labels, list(mined.parents), marks=dict(mined.marks))
    return None


def has_text(pattern: Tree) -> bool:
    return any(label.startswith('"') for label in pattern.labels)


class PatternMatcher:
    def __init__(self, patterns: Iterable[Tree]) -> None:
        self._patterns = list(patterns)
        self._locator = Locator(self._patterns)
        self._texts = {
            word_of(label[1:-1]): label
            for pattern in self._patterns
            for label in pattern.labels
            if label.startswith('"')
        }

    def marked(self, survey: Survey) -> list[list[int]]:
        """For each pattern, the nodes that its mark can stand for."""
        page = Tree(survey.labels_with(self._texts), survey.tree.parents)
        images = zip(self._patterns, self._locator.images(page), strict=True)
        return [nodes[pattern.marks[MARK]] for pattern, nodes in images]


def _neighbourhood(survey: Survey, node: int, constant_text: Callable[[int], str | None]) -> Tree:
    """The node's nearest ancestors, the phrase before it, and the next if it is no further off."""
    tree = survey.tree
    root = node
    for _ in range(LEVELS):
        root = max(0, tree.parents[root])
    before = _first_phrase(survey, range(node - 1, max(root, node - REACH), -1))
    end = survey.end_of(node)
    last = survey.end_of(common_ancestor(tree, [*before, node]) if before else root)
    kept = {root}
    for each in (node, *before, *_first_phrase(survey, range(end, min(last, end + REACH)))):
        while each not in kept:
            kept.add(each)
            each = tree.parents[each]
    nodes = sorted(kept)
    part = tree.restricted(nodes)
    part.marks = {MARK: nodes.index(node)}
    for index, each in enumerate(nodes):
        if each != node and tree.labels[each] == TEXT:
            text = constant_text(survey.phrase_of(each))
            part.labels[index] = f'"{text}"' if text else TEXT
    return part


def _first_phrase(survey: Survey, nodes: range) -> list[int]:
    labels = survey.tree.labels
    return [node for node in nodes if labels[node] == TEXT and survey.phrase_of(node)][:1]
