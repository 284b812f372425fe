"""Logistic regression that starts from a prior belief, and keeps each weight above a floor."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

PULL = 1.0  # of the prior, against the loss summed over the examples
MOST_STEPS = 40
SETTLED = 1e-3


def chances(inputs: Floats, weights: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(inputs @ weights, -40, 40)))


def fit(inputs: Floats, outcomes: Floats, prior: Floats, floors: Floats) -> Floats:
    """The weights, by Newton's method with projection. With no examples they are the prior."""

    def loss(weights: Floats) -> float:
        margins = inputs @ weights
        misfit = np.log1p(np.exp(-np.abs(margins))) + np.maximum(margins, 0) - outcomes * margins
        return float(misfit.sum() + PULL / 2 * np.square(weights - prior).sum())

    weights, current = prior, loss(prior)
    for _ in range(MOST_STEPS):
        step = _newton_step(inputs, outcomes, weights, prior, floors)
        while np.abs(step).max() > SETTLED:
            tried = np.maximum(weights - step, floors)
            if (lower := loss(tried)) < current:
                weights, current = tried, lower
                break
            step /= 2
        else:
            break
    return weights


def _newton_step(
    inputs: Floats, outcomes: Floats, weights: Floats, prior: Floats, floors: Floats
) -> Floats:
    """Weights that press against their floor are left where they are."""
    predicted = chances(inputs, weights)
    slope = (predicted - outcomes) @ inputs + PULL * (weights - prior)
    scaled = inputs * np.sqrt(predicted * (1 - predicted))[:, None]
    curvature = scaled.T @ scaled + PULL * np.eye(len(weights))
    free = (weights > floors) | (slope < 0)
    while True:
        step = np.zeros_like(weights)
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
        blocked = (weights <= floors) & (step > 0)
        if not blocked.any():
            return step
        free &= ~blocked
