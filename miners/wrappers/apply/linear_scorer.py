# cython: language_level=3, infer_types=True
"""A linear scorer: shortlists the best nodes of a page under several rules in one pass.

A node's score under a rule is the sum of the rule's weights for the features that the node has.

    weights          rule 0   rule 1
    follows: price     0.7      0         A `td` after "Price" scores 0.9 and 0.4.
    tag 1: td          0.2      0.4       Any other `td` scores 0.2 and 0.4.
    form: $9           0.1      0         The form `$9` adds 0.1 and 0.

Extracting features is the costly part, so each node is first scored on the essential feature types
alone (MaxScore: Turtle and Flood, 1995). If `form` is not essential and both floors are 0.5, the
other `td` can reach only 0.2 + 0.1 and 0.4 + 0, so its form is never worked out.

Invariant: a node is skipped only if it would miss every floor even with all the other features.
The shortlists are therefore those that scoring every node in full would give.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import cython
from cython.cimports.libcpp.algorithm import binary_search, stable_sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.hashing import MIXER, KeyTable
from cython.cimports.orepipe.miners.wrappers.apply.linear_scorer import ScoredNode
from cython.cimports.orepipe.miners.wrappers.features.extractor import FeatureExtractor
from cython.cimports.orepipe.miners.wrappers.features.page_index import PageIndex

from orepipe.miners.wrappers.apply.max_score import essential_types

ROUNDING = cython.declare(cython.double, 1e-9)


class Shortlist:
    """`best` holds up to `limit` nodes by falling score, and equal ones in the page's order.

    A node needs `floor`, or only `favoured_floor` if it is among the `favoured`, which ascend.
    """

    best: Any

    def __init__(
        self: Any, floor: float, limit: int, favoured: Sequence[int] = (), favoured_floor: float = 0
    ) -> None:
        self.floor, self.limit = floor, limit
        self.favoured, self.favoured_floor = favoured, favoured_floor

    def favours(self: Any, node: cython.int) -> cython.bint:
        return binary_search(self.favoured.begin(), self.favoured.end(), node)


@cython.final
@cython.cclass
class LinearScorer:
    """The rules' `usual_floors` only decide which types are essential, and change no result."""

    rows: KeyTable  # numbers the features that some rule knows
    may_know: cython.char[4096]  # [hash of a feature] most are known to no rule, as this soon says
    weights: vector[cython.double]  # [row * rules + rule]
    known_types: cython.ulonglong  # a bit for each type of those features
    essential_types: cython.ulonglong
    upper_bounds: vector[cython.double]  # [rule] the most that the other types can add
    scores: vector[cython.double]  # [rule] written by each call of `score`
    calls: cython.longlong  # of `score`, so far
    counted_in: vector[cython.longlong]  # [row] the last of those calls that met the feature

    def __init__(self, rules: Sequence[Mapping[int, float]], usual_floors: Sequence[float]) -> None:
        features = {feature for rule in rules for feature in rule}
        self.rows = KeyTable(len(features))
        self.weights.resize(len(features) * len(rules))
        for column, rule in enumerate(rules):
            for feature, weight in rule.items():
                self.may_know[cython.cast(cython.ulonglong, feature) * MIXER >> 52] = True
                self.weights[self.rows.add(feature) * len(rules) + column] = weight
        self.known_types, self.essential_types, self.upper_bounds = essential_types(
            rules, usual_floors
        )
        self.scores.resize(len(rules))
        self.counted_in.resize(len(features))

    def fill(self, shortlists: list[Shortlist], index: PageIndex, elements: cython.bint) -> None:
        """Each rule's shortlist, from among the page's elements or else its text nodes."""
        needed = cython.declare(vector[cython.double])  # [rule] on the essential types alone
        is_favoured = cython.declare(vector[cython.char])  # [node] by any shortlist
        is_favoured.resize(index.nodes.size())
        shortlist: Shortlist
        for shortlist in shortlists:
            shortlist.best.clear()
            needed.push_back(shortlist.floor - self.upper_bounds[needed.size()] - ROUNDING)
            for node in shortlist.favoured:
                is_favoured[node] = True
        essential: FeatureExtractor = FeatureExtractor(index, self.essential_types)
        known: FeatureExtractor = FeatureExtractor(index, self.known_types)
        for node in index.candidates(elements):
            if self.essential_types != self.known_types and not is_favoured[node]:
                self.score(essential, node)
                if not self.reaches_any(cython.address(needed)):
                    continue
            self.score(known, node)
            for rule in range(self.scores.size()):
                shortlist, score = shortlists[rule], self.scores[rule]
                if score >= shortlist.floor or (
                    score >= shortlist.favoured_floor and shortlist.favours(node)
                ):
                    shortlist.best.push_back(ScoredNode(score, node))
        for shortlist in shortlists:
            stable_sort(shortlist.best.begin(), shortlist.best.end(), scores_higher)
            shortlist.best.resize(min(shortlist.limit, shortlist.best.size()))

    @cython.cfunc
    @cython.exceptval(-1)
    def score(self, extractor: FeatureExtractor, node: cython.int) -> cython.int:
        """Write the node's `scores`. A feature that is found twice counts once."""
        extractor.extract(node)
        rules: cython.size_t = self.scores.size()
        self.scores.assign(rules, 0)
        self.calls += 1
        for feature in extractor.found:
            row: cython.int = (
                self.rows.find(feature) if self.may_know[feature * MIXER >> 52] else -1
            )
            if row >= 0 and self.counted_in[row] != self.calls:
                self.counted_in[row] = self.calls
                for rule in range(rules):
                    self.scores[rule] += self.weights[row * rules + rule]
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def reaches_any(self, needed: cython.pointer[vector[cython.double]]) -> cython.bint:
        reached: cython.bint = False
        for rule in range(needed.size()):
            reached |= self.scores[rule] >= needed[0][rule]
        return reached


@cython.cfunc
@cython.exceptval(check=False)
def scores_higher(one: ScoredNode, other: ScoredNode) -> cython.bint:
    return one.score > other.score
