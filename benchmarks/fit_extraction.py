"""Fits the soft method's networks, and writes them to `miners/extraction/weights.json`.

python -m benchmarks.fit_extraction DATA

Each stage is fitted on what the stage before makes of relations that it has not seen, and the
figures that are printed are cross-validated in the same way. The held-out relations play no part.
"""

import json
import sys
import warnings
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier

from benchmarks import relations, sentences
from benchmarks.harness import Bench, table
from orepipe.miners.extraction import prevalence, soft
from orepipe.miners.extraction.contexts import Contexts
from orepipe.miners.extraction.evidence import Evidence
from orepipe.miners.extraction.network import Network, log_odds, probability
from orepipe.miners.extraction.occurrences import best_by, group_sizes
from orepipe.miners.extraction.records import pair_key
from orepipe.miners.extraction.table import best_cutoff
from tests.planted import RELATIONS, planted

WEIGHTS = Path(__file__).parent.parent / "miners/extraction/weights.json"
FOLDS, DRAWS = 3, 4
IMPORTANCE = {"documents": 1, "rare": 0.6, "common": 0.3, "planted": 0.7}


class Draw:
    """One run: its occurrences, their gold records (or -1), and a weighted sample to fit on."""

    def __init__(self, kind, relation, found, contexts, gold, seeds):
        self.kind, self.found, self.contexts, self.gold = kind, found, contexts, gold
        self.fold = zlib.crc32(relation.name.encode()) % FOLDS
        self.known, self.right = found.stating(set(map(pair_key, seeds))), gold >= 0
        self.evidence = Evidence(found, contexts, self.known)
        given = set().union(*map(relation.matches, seeds))
        self.open = ~self.known & ~np.isin(gold, list(given))
        self.wanted = len(relation.gold) - len(given)
        # Each record counts once, and each run as if it had the assumed share of right ones.
        chance, weights = np.random.default_rng(0), 1 / group_sizes(found.records)
        classes = [np.flatnonzero(self.open & each) for each in (self.right, ~self.right)]
        sizes = [weights[each].sum() for each in classes]
        self.share = (sizes[0] + 0.5) / (sum(sizes) + 1)
        self.importance = IMPORTANCE[kind] * min(1, min(sizes) / 4) ** 0.5
        shares = prevalence.ASSUMED_SHARE, 1 - prevalence.ASSUMED_SHARE
        samples = [chance.permutation(classes[at])[: int(600 * shares[at])] for at in (0, 1)]
        self.rows = np.concatenate(samples)
        self.weights = self.importance * np.concatenate(
            [shares[at] * weights[each] / weights[each].sum() for at, each in enumerate(samples)]
        )

    def ranked(self, scores):
        """The best occurrence of each record that is no seed, best first."""
        best = best_by(self.found.records, scores - scores.min())
        best = best[self.open[best]]
        return best[np.argsort(-scores[best], kind="stable")]


def corpora(bench):
    for kind, chosen in (
        ("documents", relations.for_fitting(bench)),
        ("rare", sentences.derived(bench, sentences.RARE)),
        ("common", sentences.derived(bench, sentences.COMMON)[::2]),
    ):
        yield from (with_occurrences(kind, relation) for relation in chosen)
    yield from planted_corpora()


def planted_corpora():
    """Labelled corpora are all loose prose. These stand for text that repeats a few wordings."""
    for name, seed in ((name, seed) for name in RELATIONS for seed in range(50)):
        documents, facts, types = planted(name, seed)
        gold, seeds = [{"record": fact} for fact in set(facts)], [facts[: 3 + seed % 3]]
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
        for seeds in relation.draws[:DRAWS]:
            yield Draw(kind, relation, found, contexts, gold, seeds)


def network(model, samples):
    """A sample is some signals, the rows of them to use, and those rows' targets and weights."""
    names = list(samples[0][0])
    inputs = np.vstack(
        [np.array([s[name][rows] for name in names], np.float32).T for s, rows, _, _ in samples]
    )
    targets, weights = (np.concatenate([sample[at] for sample in samples]) for at in (2, 3))
    means, spreads = inputs.mean(axis=0), inputs.std(axis=0) + 1e-6
    model.fit((inputs - means) / spreads, targets, sample_weight=weights / weights.mean())
    if isinstance(model, MLPClassifier):
        layers = list(zip(model.coefs_, model.intercepts_, strict=True))
    else:
        layers = [(model.coef_.reshape(-1, 1), np.reshape(model.intercept_, 1))]
    first, biases = layers[0]
    layers[0] = first / spreads[:, None], biases - (means / spreads) @ first
    return Network(names, [[p.astype(float).round(3).tolist() for p in each] for each in layers])


def stage(model, runs, samples):
    """The network of all runs, and each run's log odds from the network of the other folds."""
    both = list(zip(runs, samples, strict=True))
    folds = [network(model, [s for run, s in both if run.fold != fold]) for fold in range(FOLDS)]
    return network(model, samples), [folds[run.fold].log_odds(s[0]) for run, s in both]


def regression():
    return LogisticRegression(solver="newton-cholesky")


def fit_passes(runs, networks):
    """Gives each run its `odds`."""

    def ranker(name, model, signals):
        both = zip(runs, signals, strict=True)
        samples = [(each, run.rows, run.right[run.rows], run.weights) for run, each in both]
        networks[name], odds = stage(model, runs, samples)
        return list(zip(runs, map(probability, odds), strict=True))

    layers = MLPClassifier(
        (24,), alpha=0.5, batch_size=1024, learning_rate_init=0.004, max_iter=10, random_state=0
    )
    for run, prior in ranker("layout", regression(), [run.evidence.layout for run in runs]):
        run.signals = run.evidence.from_examples(prior)
        run.contrary = soft.contrary(run.found, run.contexts, run.evidence.examples(prior))
    for run, beliefs in ranker("first pass", layers, [run.signals for run in runs]):
        run.signals = run.signals | run.evidence.from_beliefs(beliefs * ~run.contrary)
    for run, beliefs in ranker("second pass", layers, [run.signals for run in runs]):
        run.odds = log_odds(beliefs)
        del run.signals, run.evidence, run.contexts


def fit_confidence(runs, networks):
    """Gives each run its `confidences`."""
    samples = []
    for run in runs:
        population = np.full(len(run.odds), 1 / len(run.odds))
        run.symptoms = prevalence.symptoms(run.found, run.odds, run.known, population)
        samples.append((run.symptoms, [0], [log_odds(run.share)], [run.importance]))
    networks["share"], shares = stage(Ridge(5), runs, samples)
    samples = []
    for run, (share,) in zip(runs, shares, strict=True):
        # All of the best records, and a tenth of the others in their stead.
        ranked = run.ranked(run.odds)
        rows = np.concatenate([ranked[:150], ranked[155::10]])
        weights = np.where(np.arange(len(rows)) < 150, 1, 10) * run.importance
        signals = prevalence.with_share(run.found, run.odds, share, run.symptoms)
        samples.append((signals, rows, run.right[rows], weights / np.sqrt(len(ranked) + 1)))
    networks["confidence"], odds = stage(regression(), runs, samples)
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
    written = (
        confidences >= best_cutoff(confidences, run.confidences[best[run.known[best]]])
    ).sum()
    sure = confidences >= 0.8
    return f1[written], f1.max(), right[:20].mean(), right[sure].sum(), sure.sum()


def report(runs):
    by_kind = defaultdict(list)
    for run in runs:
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
    warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is meant
    runs, networks = list(draws(corpora(Bench(Path(sys.argv[1]), None, 1)))), {}
    fit_passes(runs, networks)
    fit_confidence(runs, networks)
    report(runs)
    save(networks)


if __name__ == "__main__":
    main()
