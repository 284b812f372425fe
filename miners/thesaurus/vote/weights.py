"""The fitted constants of `belonging.py`. `python -m benchmarks.fit_belonging DATA` prints them."""

from typing import NamedTuple


class Fitted(NamedTuple):
    """The log odds that a label is right are linear in log r and in the signs of π."""

    prior: list[float]  # of the weights that give log r
    slope: float
    overlap: list[float]


CONTEXTS = Fitted(
    prior=[-0.05, 1.01, 0.25, 1.1, -0.71, 0.21, -0.01, 0.16, 0.42],
    slope=1.18,
    overlap=[0.17, 0.03, 0.22, 0.35, 0.82, 0.29, -0.03, -0.08, 0.45, 0.31, 1.69],
)
