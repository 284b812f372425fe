"""Occurrences as rows of sparse features, and how like a weighted set of examples each row is."""

from typing import Any

import numpy as np
from scipy import sparse

from orepipe.miners.extraction.occurrences import Floats, Integers

# Added to a feature's share of all occurrences: below it, being rarer counts for little more.
RARE = 0.005
# So many imagined occurrences have other words, or in a tiny corpus nothing would stand out.
UNSEEN = 20
# An example with less than this share of the heaviest one's weight is passed over.
NEGLIGIBLE = 1e-3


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
        examples = np.flatnonzero(weights > NEGLIGIBLE * weights.max())
        weights, records = weights[examples], self._records[examples]
        cells = self._matrix[examples].tocoo()
        (rows, features), total = cells.coords, weights.sum() + doubt
        counts = np.bincount(features, weights[rows], len(self._shares))
        scores = self._matrix @ np.log1p(counts / total / self._shares).astype(np.float32)

        # An example is compared with those of other records only, or it would vouch for itself.
        own = np.unique(records[rows] << 32 | features, return_inverse=True)[1]
        others = np.maximum(counts[features] - np.bincount(own, weights[rows])[own], 0)
        shares = others / (total - np.bincount(records, weights)[records])[rows]
        lifts = np.log1p(shares / self._shares[features])
        scores[examples] = np.bincount(rows, cells.data * lifts, len(examples))
        return scores - scores @ self._population


class GroupView(View):
    """A row is a group of occurrences, as those of a name are, and never vouches for itself."""

    def __init__(
        self, groups: Integers, population: Floats, rows: Integers, columns: Integers
    ) -> None:
        shares = np.bincount(groups, population)
        super().__init__(np.arange(len(shares)), shares / shares.sum(), rows, columns)
        self._groups = groups

    def weighted(self) -> Any:
        return super().weighted()[self._groups]

    def likeness(self, weights: Floats, doubt: float = 1) -> Floats:
        of_groups = np.bincount(self._groups, weights).astype(float)
        return super().likeness(of_groups, doubt)[self._groups]
