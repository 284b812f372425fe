"""Estimates how common the relation is among the candidates, and sets the confidences by that.

A pass ranks occurrences as if `ASSUMED_SHARE` of the records were right. The seeds are a sample of
the right records, and each is scored without its own help, so their ranks show how far down the
right ones reach (Elkan and Noto, 2008). Five seeds are a small sample, so a regression joins their
ranks to the spread of the scores and the shape of the corpus.
"""

import numpy as np

from orepipe.miners.extraction.network import Signals, probability
from orepipe.miners.extraction.occurrences import Floats, Mask, Occurrences, best_by, group_sizes

ASSUMED_SHARE = 0.2
_EM_STEPS = 8


def symptoms(found: Occurrences, odds: Floats, seeds: Mask, population: Floats) -> Signals:
    """What a run's log odds say of the share of right records. Each signal has one value."""
    best = best_by(found.records, odds - odds.min())
    odds, is_seed = odds[best], seeds[best]
    weights = population[best] / population[best].sum()
    chances, mean = probability(odds), odds @ weights
    of_seeds = odds[is_seed] if is_seed.any() else np.array([mean])
    # The share of the records that outscore each seed, with half of those that score about alike.
    ranks = np.array([probability(4 * (odds - each)) @ weights for each in of_seeds[:100]]) + 0.003
    signals = {
        "mean rank of seeds": np.log(ranks.mean()),
        "median rank of seeds": np.log(np.median(ranks)),
        "typical rank of seeds": np.log(ranks).mean(),
        "odds of seeds": of_seeds.clip(-4, 4).mean(),
        "mean chance": np.log(chances @ weights),
        "share of sure records": np.log(chances**4 @ weights + 0.003),
        "most likely share": np.log(_most_likely_share(odds, weights) + 0.003),
        "spread": np.sqrt((odds - mean) ** 2 @ weights).clip(max=3),
        # The more pairs a typical document holds, the fewer of them are of any one relation.
        "crowding": min(np.log(group_sizes(found.documents)) @ population, 3),
        "one type": np.mean(found.twins != np.arange(len(found))),
        "share of seeds": np.log(max(is_seed.mean(), 0.003)),
    }
    return {name: np.array([value]) for name, value in signals.items()}


def with_share(found: Occurrences, odds: Floats, share: float, symptoms: Signals) -> Signals:
    """The signals for an occurrence's confidence. `share` is the estimate, as log odds."""
    sums = np.bincount(found.records, probability(odds))[found.records] - probability(odds)
    return {
        "odds": odds,
        "high odds": np.maximum(odds - 1, 0),
        "share": np.full(len(odds), share),
        "odds by share": odds * share,
        "odds by odds of seeds": odds * symptoms["odds of seeds"],
        "odds by crowding": odds * symptoms["crowding"],
        "high odds by odds of seeds": np.maximum(odds - 1, 0) * symptoms["odds of seeds"],
        "odds of seeds": np.full(len(odds), symptoms["odds of seeds"]),
        "crowding": np.full(len(odds), symptoms["crowding"]),
        "other occurrences": np.log1p(sums),
    }


def _most_likely_share(odds: Floats, weights: Floats) -> float:
    """By expectation maximisation (Saerens, Latinne and Decaestecker, 2002), stopped early."""
    ratios, share = np.exp(odds.clip(-20, 20)) * (1 - ASSUMED_SHARE) / ASSUMED_SHARE, ASSUMED_SHARE
    for _ in range(_EM_STEPS):
        share = float((share * ratios / (share * ratios + 1 - share)) @ weights)
    return share
