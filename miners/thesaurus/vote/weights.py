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
    slope=0.91,
    shared=[0.35, 0.07, 0.81, 0.32, 0.06, 0.28, -0.14, -0.03, 0.14],
    overlap=[0.35, 0.15, 0.18, 0.34, 0.52, 0.39, 0.02, -0.12, 1.03, 0.32, 0.69],
)
WITH_VECTORS = Fitted(
    prior=[-0.38, 1.25, 0.31, 0.03, 0.23, 0.93, 0.03],
    slope=1.32,
    shared=[0.07, -0.29, 0.48, -0.33, 0.15, -0.24, 0.28],
    overlap=[0.07, -0.03, 0.44, 0.7, 1.16, 0.13, -0.07, 0.16, 0.32, 0.26, 0.18],
)
