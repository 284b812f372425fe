"""Fits the soft method's weights, and prints them as `miners/extraction/weights.py` holds them.

python -m benchmarks.fit_extraction DATA
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import relations
from benchmarks.harness import Bench
from orepipe.miners.extraction import soft
from orepipe.miners.extraction.occurrences import group_sizes
from orepipe.miners.extraction.records import pair_key
from orepipe.miners.extraction.scoring import Judged
from tests.planted import RELATIONS, planted


class Draw:
    """One run's occurrences, with their labels and their weights in the fit."""

    def __init__(self, index, seeds, types, is_right, importance=1.0):
        found = relations.occurrences(index, seeds, types)
        known = found.stating(set(map(pair_key, seeds)))
        judged = Judged(known, np.zeros_like(known))
        self.evidence = soft.Evidence(found, judged, np.full(len(found), 1 / len(found)))
        self.signals = self.evidence.layout
        names = found.column("name").tolist()
        self.labels = np.array(
            [is_right((found.spellings[a], found.spellings[b])) for a, b in names]
        )
        # Each record counts once, and a rare relation as much as a common one.
        weights = ~known / group_sizes(found.records)
        self.weights = importance * weights / np.sqrt(weights.sum() * weights[self.labels].sum())


def draws(bench):
    for relation in relations.tasks(bench) + relations.others(bench, relations.TUNING):
        index = relation.index()
        for seeds in relation.draws[:6]:
            yield Draw(index, seeds, relation.types, lambda pair, r=relation: bool(r.matches(pair)))
    # Labelled corpora are all loose prose. These stand for text that repeats a few wordings.
    for documents, facts, types in (
        planted(name, seed) for name in RELATIONS for seed in range(20)
    ):
        index = relations.index_of(documents)
        yield Draw(index, facts[:5], types, set(facts).__contains__, importance=0.25)


def fit(name, runs):
    """Prints the weights, and returns each run's probabilities under them."""
    signals = list(runs[0].signals)
    model = LogisticRegression(C=300, fit_intercept=False, solver="newton-cholesky").fit(
        np.vstack([np.column_stack([run.signals[each] for each in signals]) for run in runs]),
        np.concatenate([run.labels for run in runs]),
        np.concatenate([run.weights for run in runs]),
    )
    weights = dict(zip(signals, model.coef_[0].round(2).tolist(), strict=True))
    print(f"\n{name} = {json.dumps(weights, indent=4)}")
    return zip(runs, [soft.probability(run.signals, weights) for run in runs], strict=True)


def main():
    runs = list(draws(Bench(Path(sys.argv[1]), None, 1)))
    for run, prior in fit("LAYOUT", runs):
        run.signals = run.evidence.from_examples(prior)
    for run, beliefs in fit("FIRST_PASS", runs):
        run.signals = run.signals | run.evidence.from_beliefs(beliefs)
    fit("LATER_PASSES", runs)


if __name__ == "__main__":
    main()
