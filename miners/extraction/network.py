"""The small fitted models that weigh named signals. Their weights are in `weights.json`.

`benchmarks/fit_extraction.py` fits them over many relations and shapes of corpus at once.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from orepipe.miners.extraction.occurrences import Floats

Signals = Mapping[str, NDArray[Any]]

# Occurrences are scored so many at a time, which keeps their signals in the processor's cache.
_BLOCK = 8192


class Network(NamedTuple):
    """Layers of weights and biases, with rectifiers between them. One alone is a regression."""

    signals: list[str]
    layers: list[tuple[Any, Any]]

    def log_odds(self, signals: Signals) -> Floats:
        columns = [signals[name] for name in self.signals]
        layers = [[np.asarray(part, np.float32) for part in layer] for layer in self.layers]
        odds = np.empty(len(columns[0]))
        for start in range(0, len(odds), _BLOCK):
            values = np.array([each[start : start + _BLOCK] for each in columns], np.float32).T
            for depth, (weights, biases) in enumerate(layers):
                values = (np.maximum(values, 0) if depth else values) @ weights + biases
            odds[start : start + _BLOCK] = values[:, 0]
        return odds

    def probability(self, signals: Signals) -> Floats:
        return probability(self.log_odds(signals))


@cache
def fitted() -> dict[str, Network]:
    saved = orjson.loads(files(__package__).joinpath("weights.json").read_bytes())
    return {name: Network(**network) for name, network in saved.items()}


def probability(odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-odds.clip(-20, 20)))


def log_odds(probabilities: Floats) -> Floats:
    return np.log((probabilities + 1e-4) / (1 - probabilities + 1e-4))
