"""Estimates how common the relation is among the candidates, and sets the confidences by that.

A pass ranks occurrences as if `ASSUMED_SHARE` of the records were right. The seeds are a sample of
the right records, and each is scored without its own help, so their ranks show how far down the
right ones reach (Elkan and Noto, 2008). Five seeds are a small sample, so a network joins their
ranks to the spread of the scores and the shape of the corpus.
"""

import numpy as np

from orepipe.miners.extraction.network import Signals, probability
from orepipe.miners.extraction.occurrences import Floats, Mask, Occurrences, best_by, group_sizes

ASSUMED_SHARE = 0.2


def symptoms(found: Occurrences, odds: Floats, seeds: Mask, population: Floats) -> Signals:
    """What a run's log odds say of the share of right records. Each signal has one value."""
    best = best_by(found.records, odds - odds.min())
    odds, is_seed = odds[best], seeds[best]
    weights = population[best] / population[best].sum()
    mean = odds @ weights
    of_seeds = odds[is_seed] if is_seed.any() else np.array([mean])
    # The share of the records that outscore each seed, with half of those that score about alike.
    ranks = np.array([probability(4 * (odds - each)) @ weights for each in of_seeds[:100]]) + 0.003
    has_twin, sizes = found.twins != np.arange(len(found)), group_sizes(found.documents)
    signals = {
        "mean rank of seeds": np.log(ranks.mean()),
        "typical rank of seeds": np.log(ranks).mean(),
        "odds of seeds": of_seeds.clip(-4, 4).mean(),
        "share of sure records": np.log(probability(odds) ** 4 @ weights + 0.003),
        "spread": np.sqrt((odds - mean) ** 2 @ weights).clip(max=3),
        # The more pairs a typical document holds, the fewer of them are of any one relation.
        "crowding": min(np.log(sizes) @ population, 3),
        "one type": np.mean(has_twin),
        "lone pairs": (has_twin & (sizes <= 2)) @ population,
        "first sentences": (found.column("start")[:, 0] == 0) @ population,
        "share of seeds": np.log(max(is_seed.mean(), 0.003)),
        "records": np.log(min(len(best), 300)),
    }
    return {name: np.array([value]) for name, value in signals.items()}


def with_share(odds: Floats, share: float) -> Signals:
    """The signals for an occurrence's confidence. `share` is the estimate, as log odds."""
    return {
        "odds": odds,
        "high odds": np.maximum(odds - 1, 0),
        "share": np.full(len(odds), share),
        "odds by share": odds * share,
    }
