"""Fits the small models of `miners/extraction/network.py` to samples of named signals."""

import warnings
from functools import wraps
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from orepipe.miners.extraction.network import Network, Signals, probability

MEMBERS, HIDDEN, EPOCHS, BATCH, RATE = 3, 16, 6, 1024, 0.01
# There are many rows but few relations, so without a strong decay a network learns those by heart.
DECAY = 0.01


class Sample(NamedTuple):
    """Some rows of the signals, with their targets and weights. `offset` adds to their log odds."""

    signals: Signals
    rows: Any
    targets: Any
    weights: Any
    offset: float = 0


def _standardised(train):
    """Turns a trainer of layers on inputs of unit variance into a function of samples."""

    @wraps(train)
    def fit(samples: list[Sample]) -> Network:
        names = list(samples[0].signals)
        inputs = np.vstack(
            [np.array([s.signals[name][s.rows] for name in names], np.float32).T for s in samples]
        )
        columns = [(s.targets, s.weights, np.full(len(s.rows), s.offset)) for s in samples]
        rest = (np.concatenate(each, dtype=np.float32) for each in zip(*columns, strict=True))
        means, spreads = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
        (first, biases), *others = train((inputs - means) / spreads, *rest)
        layers = [(first / spreads[:, None], biases - (means / spreads) @ first), *others]
        return Network(
            names, [[p.astype(float).round(3).tolist() for p in each] for each in layers]
        )

    return fit


@_standardised
def regression(inputs, targets, weights, offsets):
    """Logistic, by Newton's method."""
    inputs, weights = np.column_stack([inputs, np.ones(len(inputs))]), weights / weights.mean()
    fitted = np.zeros(inputs.shape[1])
    for _ in range(8):
        chances = probability(inputs @ fitted + offsets)
        curvature = inputs.T * (weights * chances * (1 - chances)) @ inputs + np.eye(len(fitted))
        fitted -= np.linalg.solve(curvature, weights * (chances - targets) @ inputs + fitted)
    return [(fitted[:-1, None], fitted[-1:])]


@_standardised
def least_squares(inputs, targets, weights, _):
    """For a few hundred rows: the mean of some small networks, written as one."""
    members = [
        MLPRegressor(hidden_layer_sizes=8, alpha=15, solver="lbfgs", random_state=seed)
        for seed in range(MEMBERS)
    ]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for each in members:
            each.fit(inputs.astype(float), targets, weights / weights.mean())
    return _mean([list(zip(each.coefs_, each.intercepts_, strict=True)) for each in members])


def _mean(members):
    """Networks with one hidden layer, written as one that gives the mean of their outputs."""
    hidden, output = zip(*members, strict=True)
    (first, biases), (second, bias) = zip(*hidden, strict=True), zip(*output, strict=True)
    return [
        (np.hstack(first), np.hstack(biases)),
        (np.vstack(second) / len(members), np.mean(bias, axis=0)),
    ]


@_standardised
def perceptron(*data):
    """One network's scores on new text depend much on its random start, and a mean's less."""
    return _mean([_trained(*data, seed) for seed in range(MEMBERS)])


def _trained(inputs, targets, weights, offsets, seed):
    """One hidden layer, by Adam (Kingma and Ba, 2015). scikit-learn's takes no offsets."""
    chance, weights = np.random.default_rng(seed), weights * len(weights) / (weights @ targets)
    parts = []
    for rows, columns in ((inputs.shape[1], HIDDEN), (HIDDEN, 1)):
        parts += chance.normal(0, 0.5 / rows**0.5, (rows, columns)), np.zeros(columns)
    first, biases, second, bias = parts = [part.astype(np.float32) for part in parts]
    moments = [np.zeros((2, *part.shape), np.float32) for part in parts]
    steps = EPOCHS * len(inputs) // BATCH
    for step in range(steps):
        rows = chance.integers(len(inputs), size=BATCH)
        hidden = np.maximum(inputs[rows] @ first + biases, 0)
        chances = probability((hidden @ second + bias)[:, 0] + offsets[rows])
        outer = ((chances - targets[rows]) * weights[rows] / BATCH)[:, None]
        inner = outer * second.T * (hidden > 0)
        slopes = (
            *(inputs[rows].T @ inner + DECAY * first, inner.sum(axis=0)),
            *(hidden.T @ outer + DECAY * second, outer.sum(axis=0)),
        )
        rate = RATE * min(1, (step + 1) / 100) * (1 - step / steps)
        for part, slope, (mean, square) in zip(parts, slopes, moments, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            part -= rate * mean / (np.sqrt(square) + 1e-6)
    # The decay leaves many units with nothing to do.
    used = np.abs(second[:, 0]) * np.linalg.norm(first, axis=0) > 1e-3
    return [(first[:, used], biases[used]), (second[used], bias)]
