"""Occurrences as rows of sparse features, and how like a weighted set of examples each row is."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from orepipe.miners.extraction.occurrences import Floats, Integers

# Added to a feature's share of all occurrences: below it, being rarer counts for little more.
RARE = 0.005
# So many imagined occurrences have other words, or in a tiny corpus nothing would stand out.
UNSEEN = 20
# An example with less than this share of the heaviest one's weight is passed over.
NEGLIGIBLE = 1e-3


class _Examples(NamedTuple):
    """Some occurrences and their records; then the row, feature and value of each cell."""

    numbers: Integers
    records: Integers
    rows: Integers
    features: Integers
    values: Floats
    width: int

    def sums(self, parts: Floats) -> tuple[Floats, Floats]:
        """The sum for each feature; and for each cell, that sum over the other records."""
        sums = np.bincount(self.features, parts, self.width).astype(float)
        own = np.unique(self.records[self.rows] << 32 | self.features, return_inverse=True)[1]
        return sums, np.maximum(sums[self.features] - np.bincount(own, parts)[own], 0)


class View:
    """One kind of feature. Each occurrence is a row, whose cells are smaller the more it has.

    `population` weighs the rows for every share and mean, and sums to 1.
    """

    def __init__(
        self, records: Integers, population: Floats, rows: Integers, columns: Integers
    ) -> None:
        shape = len(records), int(columns.max(initial=0)) + 1
        # `tocsr` merges a feature's repeats in a row. SciPy 1.13.0's `csr_array` would keep them.
        matrix = sparse.coo_array((np.ones(len(rows), np.float32), (rows, columns)), shape).tocsr()
        sizes = np.diff(matrix.indptr)
        matrix.data = np.repeat((sizes + 1).astype(np.float32) ** -0.5, sizes)
        self._matrix = matrix
        self._records = records
        self._population = population
        shares = (population * np.sqrt(sizes + 1)).astype(np.float32) @ matrix
        self._shares = shares.astype(float) * shape[0] / (shape[0] + UNSEEN) + RARE

    def weighted(self) -> Any:
        """The rows, in which rare features weigh more, at a length of at most 1."""
        matrix = self._matrix.sign() * -np.log(self._shares.clip(max=0.9)).astype(np.float32)
        return sparse.csr_array(matrix / np.sqrt((matrix * matrix).sum(axis=1) + 4)[:, None])

    def likeness(self, weights: Floats, doubt: float = 1) -> Floats:
        """The log lift of each occurrence's features among the examples, less the mean of that.

        `doubt` is the weight of imagined examples that have no feature.
        """
        examples = self._examples(weights)
        counts, others = examples.sums(weights[examples.numbers][examples.rows])
        total = weights[examples.numbers].sum() + doubt
        own = np.bincount(examples.records, weights[examples.numbers])[examples.records]
        lifts = others / (total - own)[examples.rows] / self._shares[examples.features]
        return self._scores(np.log1p(counts / total / self._shares), examples, np.log1p(lifts))

    def cosine(self, weights: Floats) -> Floats:
        """Each occurrence's cosine to the examples' centroid under idf weights, less the mean."""
        idf = -np.log(self._shares - RARE + 0.5 / len(weights)).clip(max=-0.01)
        lengths = np.sqrt(self._sums(idf**2)) + 1e-9
        scale = (np.diff(self._matrix.indptr) + 1) ** 0.25 / lengths
        examples = self._examples(weights)
        parts = (weights * scale)[examples.numbers][examples.rows] * examples.values
        centroid, others = examples.sums(parts * idf[examples.features])
        scale /= np.sqrt(np.sum(centroid**2)) + 1e-9
        return self._scores(centroid * idf, examples, others * idf[examples.features], scale)

    def commonness(self, weights: Floats) -> Floats:
        """How common each occurrence's features are outside the examples, less the mean of that."""
        examples = self._examples(weights)
        counts, _ = examples.sums(weights[examples.numbers][examples.rows])
        scores = self._sums(np.log1p(weights.sum() * self._shares / (1 + 3 * counts)))
        return scores - np.sum(scores * self._population)

    def _examples(self, weights: Floats) -> _Examples:
        numbers = np.flatnonzero(weights > NEGLIGIBLE * weights.max())
        cells = self._matrix[numbers].tocoo()
        rows, features = cells.coords
        return _Examples(
            numbers, self._records[numbers], rows, features, cells.data, len(self._shares)
        )

    def _scores(
        self, values: Floats, examples: _Examples, their_values: Floats, scale: Floats | int = 1
    ) -> Floats:
        """An example is compared with those of other records only, or it would vouch for itself."""
        scores = self._sums(values)
        theirs = examples.values * their_values
        scores[examples.numbers] = np.bincount(examples.rows, theirs, len(examples.numbers))
        scores *= scale
        return scores - np.sum(scores * self._population)

    def _sums(self, values: Floats) -> Floats:
        return (self._matrix @ values.astype(np.float32)).astype(float)
