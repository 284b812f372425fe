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

FEWEST_ANSWERS = 3
FOLDS = 20
# A few rejections show only some of the other topics, so up to so many average documents join in.
AVERAGES = 10
# Right and wrong records must differ in topic by this many standard errors for it to count.
SIGNIFICANT = 2
BORDER_WIDTH = 0.1


def on_topic(found: Occurrences, judged: Judged, confidences: Floats, bags: BagMaker) -> Floats:
    """A factor from 0 to 1 for each occurrence. All are 1 unless topic explains the answers.

    Only the documents of occurrences with a confidence are compared.
    The factor of a rejected record comes from the other answers alone.
    """
    factors = np.ones(len(found))
    answered = judged.right | judged.wrong
    if min(len(np.unique(found.records[each])) for each in judged) < FEWEST_ANSWERS:
        return factors
    looked_at = answered | (confidences > 0)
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
    scores = vectors @ _direction(examples, right, np.ones_like(right), vectors)
    ranks = _cross_validated(examples, right, vectors)
    calibrated = partial(_calibrated, right=ranks[right], wrong=ranks[~right])
    factors[looked_at] = calibrated(_ranks(scores, scores))[rows]
    factors[judged.right] = 1
    wrong = judged.wrong[answered]
    factors[judged.wrong] = calibrated(ranks)[members[wrong]]
    return factors


def _direction(examples: Matrix, right: Mask, used: Mask, documents: Matrix) -> Floats:
    """The difference of the two centroids, sharpened so that words that differ by chance fade."""
    one, other = right & used, ~right & used
    averages = min(AVERAGES, documents.shape[0] // 25)
    against = (other @ examples + averages * documents.mean(axis=0)) / (other.sum() + averages)
    difference = one @ examples / one.sum() - against
    return difference * np.sqrt(np.abs(difference))


def _cross_validated(examples: Matrix, right: Mask, documents: Matrix) -> Floats:
    """Each example's rank along a direction that was learned without it."""
    folds = np.where(right, right.cumsum(), (~right).cumsum()) % FOLDS
    ranks = np.zeros(len(right))
    for fold in np.unique(folds):
        direction, left_out = _direction(examples, right, folds != fold, documents), folds == fold
        ranks[left_out] = _ranks((examples @ direction)[left_out], documents @ direction)
    return ranks


def _ranks(scores: Floats, among: Floats) -> Floats:
    return np.searchsorted(np.sort(among), scores) / len(among)


def _calibrated(ranks: Floats, right: Floats, wrong: Floats) -> Floats:
    """A soft step at the rank where the topic begins, given those of right and wrong records."""
    error = np.sqrt(right.var(ddof=1) / len(right) + wrong.var(ddof=1) / len(wrong))
    if right.mean() - wrong.mean() <= SIGNIFICANT * error:
        return np.ones(len(ranks))
    # The topic's documents fill the ranks from there up to 1, so right records lie half way.
    # Those ranks err on the low side, so the border stays above the classes' midpoint too.
    border = max(2 * right.mean() - 1, (right.mean() + wrong.mean()) / 2)
    return (1 + np.tanh((ranks - border) / BORDER_WIDTH)) / 2
