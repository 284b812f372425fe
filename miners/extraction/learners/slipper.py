"""SLIPPER: W. Cohen and Y. Singer, "A Simple, Fast, and Effective Rule Learner", AAAI 1999.

Boosts rules that vote for the relevant class or abstain. Each is grown on two thirds of the
documents and pruned on the rest. The number of rounds is fixed, where SLIPPER cross-validates it.
"""

from collections import defaultdict

import numpy as np

from orepipe.miners.extraction.bags import Bags, Matrix
from orepipe.miners.extraction.learners import Query
from orepipe.miners.extraction.occurrences import Floats, Mask

ROUNDS = 40
LONGEST_RULE = 3

Rule = tuple[int, ...]


def learn(bags: Bags, relevant: Mask) -> list[Query]:
    matrix = bags.matrix.tocsc()
    random = np.random.RandomState(0)
    weights = np.where(relevant, 0.5 / relevant.sum(), 0.5 / (~relevant).sum())
    votes: defaultdict[Rule, float] = defaultdict(float)
    for _ in range(ROUNDS):
        growing = random.random_sample(len(relevant)) < 2 / 3
        grown = _grow(matrix, relevant, weights * growing)
        pruned = _prune(matrix, grown, relevant, weights * growing, weights * ~growing)
        # The empty rule covers every document. It takes the round if it lowers the loss more.
        rule = max(pruned, (), key=lambda rule: abs(_gain(_cover(matrix, rule), relevant, weights)))
        covered = _cover(matrix, rule)
        confidence = _confidence(covered, relevant, weights)
        votes[tuple(sorted(rule))] += confidence
        weights = weights * np.exp(covered * np.where(relevant, -confidence, confidence))
        weights /= weights.sum()
    rules = [rule for rule, vote in votes.items() if rule and vote > 0]
    rules.sort(key=lambda rule: -relevant[_cover(matrix, rule)].mean())
    return [Query(tuple(bags.words[word] for word in rule), votes[rule]) for rule in rules]


def _grow(matrix: Matrix, relevant: Mask, weights: Floats) -> Rule:
    rule: Rule = ()
    best = -np.inf
    while len(rule) < LONGEST_RULE:
        covered = weights * _cover(matrix, rule)
        gains = np.sqrt(covered * relevant @ matrix) - np.sqrt(covered * ~relevant @ matrix)
        word = int(gains.argmax())
        if gains[word] <= best:
            break
        rule, best = (*rule, word), gains[word]
    return rule


def _prune(matrix: Matrix, rule: Rule, relevant: Mask, growing: Floats, pruning: Floats) -> Rule:
    def loss(shortened: Rule) -> float:
        covered = _cover(matrix, shortened)
        confidence = _confidence(covered, relevant, growing)
        return float(pruning @ np.exp(covered * np.where(relevant, -confidence, confidence)))

    return min((rule[:length] for length in range(1, len(rule) + 1)), key=loss)


def _cover(matrix: Matrix, rule: Rule) -> Mask:
    holders = [matrix.indices[matrix.indptr[word] : matrix.indptr[word + 1]] for word in rule]
    counts = np.bincount(np.concatenate([np.empty(0, int), *holders]), minlength=matrix.shape[0])
    return counts == len(rule)


def _gain(covered: Mask, relevant: Mask, weights: Floats) -> float:
    return float(
        weights[covered & relevant].sum() ** 0.5 - weights[covered & ~relevant].sum() ** 0.5
    )


def _confidence(covered: Mask, relevant: Mask, weights: Floats) -> float:
    smoothing = 1 / (2 * len(weights))
    right, wrong = weights[covered & relevant].sum(), weights[covered & ~relevant].sum()
    return float(np.log((right + smoothing) / (wrong + smoothing)) / 2)
