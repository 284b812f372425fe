"""A sparse matrix: the shared `Ragged`, with a weight for each value.

SciPy's is not used. Importing it alone makes a whole run of `vote` on the en-bigram benchmark
28% slower, and one of `knn` twice as slow.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from dataclasses import dataclass

from orepipe.miners.core.ragged import Ragged


@dataclass(frozen=True)
class Matrix:
    """`rows` holds columns below `width`, and `weights` runs parallel to `rows.values`."""

    rows: Ragged
    weights: array[float]
    width: int

    @classmethod
    def concat(cls, parts: Sequence[Matrix]) -> Matrix:
        weights = array("d", b"".join(part.weights for part in parts))
        return cls(Ragged.concat(part.rows for part in parts), weights, parts[0].width)

    def __len__(self) -> int:
        return len(self.rows)

    def entries(self, row: int) -> list[tuple[int, float]]:
        cells = slice(self.rows.offsets[row], self.rows.offsets[row + 1])
        return list(zip(self.rows.values[cells], self.weights[cells], strict=True))
