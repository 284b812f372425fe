"""Between the kernels' sparse matrices and NumPy's arrays."""

from array import array

import numpy as np
from numpy.typing import NDArray

from orepipe.miners.core.logistic import Floats
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.thesaurus.matrix import Matrix

Ints = NDArray[np.integer]


def entries_of(matrix: Matrix) -> tuple[Ints, Ints, Floats]:
    """The row, the column and the weight of each entry."""
    rows = np.repeat(np.arange(len(matrix), dtype=np.intc), np.diff(matrix.rows.offsets))
    return rows, np.asarray(matrix.rows.values), np.asarray(matrix.weights)


def matrix_of(rows: Ints, columns: Ints, weights: Floats, height: int, width: int) -> Matrix:
    """The rows must ascend."""
    offsets = np.searchsorted(rows, np.arange(height + 1))
    ragged = Ragged(
        array("i", columns.astype(np.intc).tobytes()),
        array("q", offsets.astype(np.longlong).tobytes()),
    )
    return Matrix(ragged, array("d", weights.astype(float).tobytes()), width)
