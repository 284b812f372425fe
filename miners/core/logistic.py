"""Logistic regression by Newton's method, with a Gaussian prior and a floor under each weight."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

MOST_STEPS = 50


def chances(inputs: Floats, weights: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(inputs @ weights, -40, 40)))


def fit(
    inputs: Floats,
    outcomes: Floats,
    prior: Floats,
    floors: Floats | float = -np.inf,
    *,
    penalty: float = 1.0,
    tolerance: float = 1e-3,
) -> Floats:
    """The weights. With no examples they are the prior.

    `penalty` pulls them towards the prior, against the loss summed over the examples. The search
    ends when no step that moves a weight by more than `tolerance` lowers the loss.
    """

    def loss(weights: Floats) -> float:
        margins = inputs @ weights
        misfit = np.log1p(np.exp(-np.abs(margins))) + np.maximum(margins, 0) - outcomes * margins
        return float(misfit.sum() + penalty / 2 * np.square(weights - prior).sum())

    weights, current = prior, loss(prior)
    for _ in range(MOST_STEPS):
        step = _newton_step(inputs, outcomes, weights, prior, floors, penalty)
        while np.abs(step).max() > tolerance:
            tried = np.maximum(weights - step, floors)
            if (lower := loss(tried)) < current:
                weights, current = tried, lower
                break
            step /= 2
        else:
            break
    return weights


def _newton_step(
    inputs: Floats,
    outcomes: Floats,
    weights: Floats,
    prior: Floats,
    floors: Floats | float,
    penalty: float,
) -> Floats:
    """Weights that press against their floor are left where they are."""
    predicted = chances(inputs, weights)
    slope = (predicted - outcomes) @ inputs + penalty * (weights - prior)
    scaled = inputs * np.sqrt(predicted * (1 - predicted))[:, None]
    curvature = scaled.T @ scaled + penalty * np.eye(len(weights))
    free = (weights > floors) | (slope < 0)
    while True:
        step = np.zeros_like(weights)
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
        blocked = (weights <= floors) & (step > 0)
        if not blocked.any():
            return step
        free &= ~blocked
