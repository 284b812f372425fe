"""Learns from feedback which documents are on the user's topic.

The paper leaves this to the choice of documents. That cannot help with those already read, or in a
full scan, so each record's confidence also follows the topic of its documents.
"""

from functools import partial

import numpy as np
from scipy import sparse

from orepipe.miners.extraction.bags import BagMaker, Matrix
from orepipe.miners.extraction.occurrences import Floats, Mask, Occurrences
from orepipe.miners.extraction.scoring import Judged

# Occurrences with less confidence would not be written anyway, so their documents are not read.
WORTH_A_LOOK = 0.1
FEWEST_ANSWERS = 3
FOLDS = 20
# Right and wrong records must differ in topic by this many standard errors for it to count.
SIGNIFICANT = 2


def on_topic(found: Occurrences, judged: Judged, confidences: Floats, bags: BagMaker) -> Floats:
    """A factor from 0 to 1 for each occurrence. All are 1 unless topic explains the answers.

    That of a rejected record comes from the other answers alone.
    """
    factors = np.ones(len(found))
    answered = judged.right | judged.wrong
    if min(len(np.unique(found.records[each])) for each in judged) < FEWEST_ANSWERS:
        return factors
    looked_at = answered | (confidences > WORTH_A_LOOK)
    documents, rows = np.unique(found.documents[looked_at], return_inverse=True)
    vectors = bags.of(documents.tolist()).weighted()

    # A judged record is the mean of its documents.
    records, first, members = np.unique(
        found.records[answered], return_index=True, return_inverse=True
    )
    weights = confidences[answered] + 1e-9
    weights /= np.bincount(members, weights)[members]
    shape = len(records), len(documents)
    examples = sparse.csr_array((weights, (members, rows[answered[looked_at]])), shape) @ vectors
    right = judged.right[answered][first]

    # Ranks among the documents, since a few near copies of an example outscore the rest by far.
    scores = vectors @ _direction(examples, right, np.ones_like(right))
    ranks = _cross_validated(examples, right, vectors)
    calibrated = partial(_calibrated, right=ranks[right], wrong=ranks[~right])
    factors[looked_at] = calibrated(_ranks(scores, scores))[rows]
    factors[~looked_at] = factors.min()
    wrong = judged.wrong[answered]
    factors[judged.wrong] = calibrated(ranks)[members[wrong]]
    return factors


def _direction(examples: Matrix, right: Mask, used: Mask) -> Floats:
    """The difference of the two centroids, sharpened so that words that differ by chance fade."""
    one, other = right & used, ~right & used
    difference = (one / one.sum() - other / other.sum()) @ examples
    return difference * np.sqrt(np.abs(difference))


def _cross_validated(examples: Matrix, right: Mask, documents: Matrix) -> Floats:
    """Each example's rank along a direction that was learned without it."""
    folds = np.where(right, right.cumsum(), (~right).cumsum()) % FOLDS
    ranks = np.zeros(len(right))
    for fold in np.unique(folds):
        direction, left_out = _direction(examples, right, folds != fold), folds == fold
        ranks[left_out] = _ranks((examples @ direction)[left_out], documents @ direction)
    return ranks


def _ranks(scores: Floats, among: Floats) -> Floats:
    return np.searchsorted(np.sort(among), scores) / len(among)


def _calibrated(scores: Floats, right: Floats, wrong: Floats) -> Floats:
    """Linear discriminant analysis, scaled so that a typical right record keeps its confidence."""
    gap = right.mean() - wrong.mean()
    variance = (right.var(ddof=1) + wrong.var(ddof=1)) / 2 + 1e-12
    standard_errors = gap / np.sqrt(variance * (1 / len(right) + 1 / len(wrong)))
    if standard_errors <= SIGNIFICANT:
        return np.ones(len(scores))
    slope = gap / variance * (1 - (SIGNIFICANT / standard_errors) ** 2)
    middle = right.mean() - gap / 2
    chances = 1 + np.tanh(slope * (scores - middle) / 2)
    return np.minimum(1, chances / (1 + np.tanh(slope * gap / 4)))
