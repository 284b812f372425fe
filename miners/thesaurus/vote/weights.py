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
    shared=[0.3, 0.15, 0.87, 0.37, 0.05, 0.3, -0.15, -0.02, 0.16],
    overlap=[0.3, 0.15, 0.22, 0.3, 0.61, 0.26, 0.3, -0.19, 1.14, 0.33, 0.73],
)
WITH_VECTORS = Fitted(
    prior=[-0.38, 1.25, 0.31, 0.03, 0.23, 0.93, 0.03],
    slope=1.24,
    shared=[0.13, -0.2, 0.5, -0.29, 0.16, -0.17, 0.25],
    overlap=[0.13, -0.01, 0.6, 0.61, 1.21, -0.01, 0.23, 0.08, 0.36, 0.25, -0.2],
)
