"""The fitted constants of `belonging.py`. `python -m benchmarks.fit_belonging DATA` prints them.

With `--spelling` it compares values for the constants that say how far spelling counts.
"""

from typing import NamedTuple


class Fitted(NamedTuple):
    """The log odds that a label is right are linear in log r and in the signs of π."""

    prior: list[float]  # of the weights that give log r
    slope: float
    shared: list[float]  # added to those weights, which a small thesaurus fits only roughly
    overlap: list[float]


CONTEXTS = Fitted(
    prior=[-0.14, 1.1, 0.14, 0.88, -0.54, 0.15, 0.2, 0.18, 0.34],
    slope=0.74,
    shared=[0.36, 0.12, 0.91, 0.35, -0.01, 0.42, -0.28, 0.03, 0.32],
    overlap=[0.36, 0.14, 0.15, 0.18, 0.76, 0.24, 0.34, -0.16, 0.56, 0.4, -0.02],
)
WITH_VECTORS = Fitted(
    prior=[-0.44, 1.18, 0.44, -0.13, 0.14, 1.07, 0.09],
    slope=1.11,
    shared=[0.08, -0.29, 0.71, -0.23, 0.02, -0.33, 0.51],
    overlap=[0.08, 0.08, 0.55, 0.43, 1.27, 0.02, 0.23, 0.22, -0.06, 0.26, -0.82],
)
