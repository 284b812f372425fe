"""The fitted constants of `belonging.py`. `python -m benchmarks.fit_belonging DATA` prints them."""

from typing import NamedTuple


class Fitted(NamedTuple):
    """The log odds that a label is right are linear in log r and in the signs of π."""

    prior: list[float]  # of the weights that give log r
    slope: float
    shared: list[float]  # added to those weights, which a small thesaurus fits only roughly
    overlap: list[float]


CONTEXTS = Fitted(
    prior=[-0.12, 1.01, 0.22, 1.03, -0.6, 0.21, -0.0, 0.14, 0.44],
    slope=0.84,
    shared=[0.23, 0.06, 0.9, 0.33, 0.1, 0.28, -0.12, 0.01, 0.18],
    overlap=[0.23, 0.1, 0.2, 0.21, 0.82, 0.25, 0.31, -0.13, 0.5, 0.43, 0.49],
)
WITH_VECTORS = Fitted(
    prior=[-0.42, 1.16, 0.47, -0.15, 0.22, 1.21, 0.04],
    slope=1.19,
    shared=[0.06, -0.27, 0.64, -0.29, 0.07, -0.35, 0.5],
    overlap=[0.06, 0.02, 0.57, 0.53, 1.2, 0.02, 0.15, 0.24, -0.12, 0.29, -0.22],
)
