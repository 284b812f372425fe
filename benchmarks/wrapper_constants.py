"""Fits the constants that wrappers are learned and applied with, and writes `tuned.py`.

Each is tried lower and higher than its start. The sites are then resampled, and the constant moves
to the mean of the values that do best in the samples (bagging: Breiman, 1996). That takes it away
from values that lose fields, even where none gains any.
"""

import gc
import re
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.wrapper_odds import FOLDS, fold_of
from benchmarks.wrapper_scoring import Scorer, changed, table_of
from benchmarks.wrapper_starts import APPLYING, LEARNING, TYPES
from orepipe.miners.wrappers import tuned

STEP, TYPE_STEP = 1.4, 2.0  # the factors that are tried, each way
SHRINKAGES = (0.25, 0.5, 1.0)  # of all the moves together, since each was found alone
SAMPLES = 1000
# A change to a constant for applying would alter what stored wrappers read. It needs to do best
# in this share of the samples.
NEARLY_SURE = 0.975
HOPELESS = -3  # a change that has lost so many fields, whichever fold is left out, is given up
NAMES = [*LEARNING, *APPLYING, *TYPES]


def moved(name, steps):
    """The change for a constant or a family of feature types. A share moves by its odds."""
    if name in TYPES:
        starts = TYPES[name] if type(TYPES[name]) is tuple else None
        own = {f"{name} {n}": e for n, e in enumerate(starts, 1)} if starts else {name: TYPES[name]}
        return {each: float(f"{start * TYPE_STEP**steps:.2g}") for each, start in own.items()}
    start, factor = (LEARNING | APPLYING)[name], STEP**steps
    value = start * factor / (1 + start * (factor - 1) if 0 < start < 1 else 1)
    return {name: float(f"{value:.3g}")}


def steps_of(gains):
    """From `gains[site, constant, lower or higher]`, how far each constant is to move."""
    sites = len(gains)
    samples = np.random.default_rng(0).multinomial(sites, [1 / sites] * sites, SAMPLES)
    totals = np.insert(np.tensordot(samples, gains, 1), 1, 0.0, axis=2).round(9)
    is_best = totals == totals.max(2, keepdims=True)
    chances = (is_best / is_best.sum(2, keepdims=True)).mean(0)
    return {
        name: (higher - lower) * (name not in APPLYING or max(lower, higher) >= NEARLY_SURE)
        for name, (lower, _, higher) in zip(NAMES, chances, strict=True)
    }


def tried(scorers, weights):
    """By site, the weighted gains of the lower and the higher value of each constant."""
    changes = [moved(name, way) for name in NAMES for way in (-1, 1)]
    by_site, by_fold = {}, np.zeros((FOLDS, len(changes)))
    for scorer in scorers:
        live = np.flatnonzero((by_fold.sum(0) - by_fold).max(0) > HOPELESS)
        gains = scorer.gains([changes[at] for at in live])
        by_fold[fold_of(scorer.site), live] += gains.sum(1)
        own = by_site.setdefault(scorer.site, np.zeros(len(changes)))
        own[live] += gains @ [weights[kind] for kind in scorer.kinds]
    print("The fields that are gained by a lower and by a higher value:")
    for name, (lower, higher) in zip(NAMES, by_fold.sum(0).reshape(-1, 2), strict=True):
        print(f"  {name}: {lower:+.1f}, {higher:+.1f}", flush=True)
    return {site: gains.reshape(-1, 2) for site, gains in by_site.items()}


def fit(trials):
    # In a mixed order, so that hopeless changes show early.
    scorers = [Scorer(trials[at]) for at in np.random.default_rng(0).permutation(len(trials))]
    gc.freeze()
    gc.set_threshold(200_000, 1, 1)
    kinds = np.array([kind for each in scorers for kind in each.kinds])
    # Each kind of test weighs the same. A data set's deletions, as in "SWDE, cards", are one kind.
    group_of = {kind: re.sub(",.*", ",", kind) for kind in kinds}
    sizes = Counter(map(group_of.get, kinds))
    weights = {kind: 1 / sizes[group] / len(sizes) for kind, group in group_of.items()}
    with changed(*(moved(name, 0) for name in NAMES)):
        gains = tried(scorers, weights)

    def steps_without(fold):
        return steps_of(np.array([each for site, each in gains.items() if fold_of(site) != fold]))

    def changes(steps, shrinkage):
        return [moved(name, shrinkage * steps[name]) for name in NAMES]

    by_fold = [steps_without(fold) for fold in range(FOLDS)]
    f1s = {
        each: np.concatenate([s.f1s(*changes(by_fold[fold_of(s.site)], each)) for s in scorers])
        for each in (0, *SHRINKAGES)
    }
    merits = {each: own @ [weights[kind] for kind in kinds] for each, own in f1s.items()}
    print("F1 on the sites of the fold left out, with the moves scaled by", *f1s)
    for kind in sorted(weights):
        print(f"  {kind}:", *(f"{own[kinds == kind].mean():.4f}" for own in f1s.values()))
    print("  weighted:", *(f"{each:.4f}" for each in merits.values()))
    with changed(*changes(steps_without(None), max(SHRINKAGES, key=merits.get))):
        path = Path(tuned.__file__)
        path.write_text(_written(path.read_text()))


def _written(text):
    """The module's text with the values that it has now."""

    def assignment(found):
        return f"{found[1]} = " + ", ".join(str(table_of(n)[n]) for n in found[1].split(", "))

    text = re.sub(r"^([A-Z_, ]+) = -?\d\S*\.\d+(, \S+\d)*(?=  #|$)", assignment, text, flags=re.M)
    return re.sub(r'"([\w ]+)": [\d.]+', lambda e: f'"{e[1]}": {tuned.TYPE_PRIORS[e[1]]}', text)
