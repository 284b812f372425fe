"""Fits the soft method's networks, and writes them to `miners/extraction/weights.json`.

python -m benchmarks.fit_extraction DATA

Each stage is fitted on what the stage before makes of relations that it has not seen, and the
figures that are printed are cross-validated in the same way. The held-out relations play no part.
"""

import json
import sys
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks import relations, sentences
from benchmarks.harness import Bench, table
from benchmarks.networks import Sample, least_squares, perceptron, regression
from orepipe.miners.extraction import prevalence, soft
from orepipe.miners.extraction.contexts import Contexts
from orepipe.miners.extraction.evidence import Evidence
from orepipe.miners.extraction.network import log_odds, probability
from orepipe.miners.extraction.occurrences import best_by, group_sizes
from orepipe.miners.extraction.prevalence import ASSUMED_SHARE
from orepipe.miners.extraction.records import pair_key
from orepipe.miners.extraction.table import best_cutoff
from tests.planted import RELATIONS, planted

WEIGHTS = Path(__file__).parent.parent / "miners/extraction/weights.json"
FOLDS, DRAWS = 3, 4
# Of one run. A corpus with few relations stands for a shape of text, and so counts for more.
IMPORTANCE = {
    "conll04": 2.5,
    "redocred": 0.7,
    "knowledgenet": 2.5,
    "jacred": 1,
    "typed": 0.7,
    "rare": 0.6,
    "common": 0.3,
    "planted": 0.7,
}
# A pass is fitted on about so many right and wrong occurrences of each run.
RIGHT_ROWS, WRONG_ROWS = 100, 400


class Draw:
    """One run: its occurrences, and their gold records (or -1)."""

    def __init__(self, kind, relation, found, contexts, gold, seeds):
        self.kind, self.found, self.contexts, self.gold = kind, found, contexts, gold
        self.seeds = seeds
        self.fold = zlib.crc32(relation.name.encode()) % FOLDS
        self.known, self.right = found.stating(set(map(pair_key, seeds))), gold >= 0
        self.evidence = Evidence(found, contexts, self.known)
        given = set().union(*map(relation.matches, seeds))
        self.open = ~self.known & ~np.isin(gold, list(given))
        self.wanted = max(1, len(relation.gold) - len(given))
        self._weights = self.open / group_sizes(found.records)  # each record counts once
        sizes = self._weights @ self.right, self._weights @ ~self.right
        self.share = (sizes[0] + 0.5) / (sum(sizes) + 1)
        self.importance = IMPORTANCE[kind] * min(1, (min(sizes) + 0.5) / 4) ** 0.5

    def sample(self, signals, beliefs):
        """Wrong occurrences are drawn more often, and weigh less, the more they were believed.

        With its offset, a pass learns the odds that would hold at the assumed share.
        """
        chance, rows, weights = np.random.default_rng(0), [], []
        for kept, interest, count, total in (
            (self.right, 1, RIGHT_ROWS, 1),
            (~self.right, beliefs + beliefs.mean() / 2, WRONG_ROWS, 1 / self.share - 1),
        ):
            chances = self._weights * kept * interest
            chances = np.minimum(1, count * chances / (chances.sum() + 1e-9))
            rows.append(drawn := np.flatnonzero(chance.random(len(chances)) < chances))
            stood_for = self._weights[drawn] / chances[drawn]
            weights.append(self.importance * total * stood_for / (stood_for.sum() + 1e-9))
        rows, offset = np.concatenate(rows), log_odds(self.share) - log_odds(ASSUMED_SHARE)
        return Sample(signals, rows, self.right[rows], np.concatenate(weights), offset)

    def ranked(self, scores):
        """The best occurrence of each record that is no seed, best first."""
        best = best_by(self.found.records, scores - scores.min())
        best = best[self.open[best]]
        return best[np.argsort(-scores[best], kind="stable")]


def corpora(bench):
    yield from (with_occurrences(each.corpus, each) for each in relations.for_fitting(bench))
    yield from (with_occurrences("rare", each) for each in sentences.derived(bench, sentences.RARE))
    for each in sentences.derived(bench, sentences.COMMON)[::2]:
        yield with_occurrences("common", each)
    yield from (with_occurrences("typed", each) for each in sentences.typed(bench))
    yield from planted_corpora()


def planted_corpora():
    """Labelled corpora are all loose prose. These stand for text that repeats a few wordings."""
    for name, seed in ((name, seed) for name in RELATIONS for seed in range(90)):
        # A first try has a handful of sentences, of which perhaps only the seeds' are right.
        sizes = [(6, 7, 9)] if seed >= 60 else [(3, 3, 4, 5)] if seed >= 25 else []
        documents, facts, types = planted(name, seed, *sizes)
        gold, seeds = [{"record": fact} for fact in set(facts)], [facts[: 3 + seed % 3]]
        # An invented relation is alone in what it teaches, so every fold gets some of its corpora.
        name = f"{name} {seed}"
        relation = relations.Relation("planted", name, types, seeds, None, gold, documents)
        yield with_occurrences("planted", relation)


def with_occurrences(kind, relation):
    seeds = [seed for draw in relation.draws[:DRAWS] for seed in draw]
    return kind, relation, relations.occurrences(relation.index(), seeds, relation.types)


def draws(corpora):
    for kind, relation, found in corpora:
        contexts = Contexts(found, np.full(len(found), 1 / len(found)))
        pairs = ((found.spellings[a], found.spellings[b]) for a, b in found.column("name").tolist())
        gold = np.array([min(relation.matches(pair), default=-1) for pair in pairs])
        chosen = relation.draws[:DRAWS]
        # Users also give more seeds, and the records that they accept teach as seeds do.
        many = [[seed for seeds in chosen[:3] for seed in seeds]] if len(chosen) > 1 else []
        for seeds in chosen + many:
            if (draw := Draw(kind, relation, found, contexts, gold, seeds)).open.any():
                yield draw


def stage(fit, runs, samples):
    """The network of all runs, and each run's log odds from the network of the other folds."""
    both = list(zip(runs, samples, strict=True))
    folds = [fit([sample for run, sample in both if run.fold != fold]) for fold in range(FOLDS)]
    return fit(samples), [folds[run.fold].log_odds(sample.signals) for run, sample in both]


def fit_passes(runs, networks):
    """Gives each run its `odds`."""

    def rank(name, fit):
        samples = [run.sample(run.signals, probability(run.odds)) for run in runs]
        networks[name], odds = stage(fit, runs, samples)
        for run, each in zip(runs, odds, strict=True):
            run.odds = each

    for run in runs:
        run.signals, run.odds = run.evidence.layout, np.zeros(len(run.found))
    rank("layout", regression)
    for run in runs:
        run.examples = run.evidence.examples(probability(run.odds))
        run.signals = _single(run.evidence.from_examples(run.examples))
        run.contrary = soft.contrary(run.found, run.contexts, run.examples)
    rank("first pass", perceptron)
    for run in runs:
        beliefs = probability(run.odds) * ~run.contrary
        run.signals |= _single(run.evidence.from_beliefs(beliefs, run.examples))
    rank("second pass", perceptron)


def _single(signals):
    """Half the memory."""
    return {name: values.astype(np.float32) for name, values in signals.items()}


def fit_confidence(runs, networks):
    """Gives each run its `confidences`."""
    samples = []
    for run in runs:
        symptoms = prevalence.symptoms(run.found, run.odds, run.known, run.contexts.population)
        samples.append(Sample(symptoms, [0], [log_odds(run.share)], [run.importance]))
    networks["share"], shares = stage(least_squares, runs, samples)
    samples = []
    for run, (share,) in zip(runs, shares, strict=True):
        # All of the best records, and a tenth of the others in their stead.
        ranked = run.ranked(run.odds - 99 * run.contrary)
        ranked = ranked[~run.contrary[ranked]]
        rows = np.concatenate([ranked[:150], ranked[155::10]])
        weights = np.where(np.arange(len(rows)) < 150, 1, 10) / np.sqrt(len(ranked) + 1)
        signals = prevalence.with_share(run.odds, share)
        samples.append(Sample(signals, rows, run.right[rows], weights * run.importance))
    networks["confidence"], odds = stage(regression, runs, samples)
    for run, each in zip(runs, odds, strict=True):
        run.confidences = probability(soft.tempered(each)) * ~run.contrary


def figures(run):
    ranked = run.ranked(run.confidences)
    right, confidences = run.right[ranked], run.confidences[ranked]
    is_new = np.zeros(len(ranked))
    is_new[np.unique(run.gold[ranked], return_index=True)[1]] = 1
    precision = right.cumsum() / np.arange(1, len(ranked) + 1)
    recall = (is_new * right).cumsum() / run.wanted
    f1 = np.append(0, 2 * precision * recall / (precision + recall + 1e-9))
    best = best_by(run.found.records, run.confidences)
    cutoff = best_cutoff(confidences, run.confidences[best[run.known[best]]])
    sure = confidences >= 0.8
    return (
        f1[(confidences >= cutoff).sum()],
        f1.max(),
        right[:20].mean(),
        right[sure].sum(),
        sure.sum(),
    )


def report(runs):
    by_kind = defaultdict(list)
    for run in runs:
        if len(run.seeds) <= 5 and run.right[run.open].any():
            by_kind[run.kind].append(figures(run))
    means = {kind: np.mean(each, axis=0) for kind, each in by_kind.items()}
    table(
        ["Corpora", "F1", "F1 at the best cut", "Top 20", "Right from 0.8 up", "Such records"],
        (
            [kind, *(f"{each:.3f}" for each in row[:3]), f"{row[3] / row[4]:.0%}", f"{row[4]:.1f}"]
            for kind, row in means.items()
        ),
    )


def save(networks):
    """Each network is one line. Those that were not fitted now are kept."""
    saved = json.loads(WEIGHTS.read_text()) if WEIGHTS.exists() else {}
    saved |= {name: each._asdict() for name, each in networks.items()}
    lines = (f"{json.dumps(name)}: {json.dumps(each)}" for name, each in saved.items())
    WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main():
    runs, networks = list(draws(corpora(Bench(Path(sys.argv[1]), None, 1)))), {}
    fit_passes(runs, networks)
    fit_confidence(runs, networks)
    report(runs)
    save(networks)


if __name__ == "__main__":
    main()
