"""Fits the constants of `miners/thesaurus/vote/weights.py`, and prints them.

python -m benchmarks.fit_belonging DATA [--spelling]

With `--spelling`, it fits them for each value of the constants in `SPELLING`, and prints how good
the labels of other glossaries then are.
"""

import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize

from benchmarks.glossaries import GROUPED, Labelled, planted
from benchmarks.harness import Bench
from orepipe.miners.core.rows import with_weights
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.thesaurus import extend_several
from orepipe.miners.thesaurus.embedding import embeddings
from orepipe.miners.thesaurus.problem import Problem, Words
from orepipe.miners.thesaurus.vote.belonging import Examples, scores
from orepipe.miners.thesaurus.vote.cues import Cues
from orepipe.miners.thesaurus.vote.propose import trainings
from orepipe.miners.thesaurus.vote.weights import Fitted

PRIOR_ROUNDS = 20
PENALTY = 0.3
VOTE = "orepipe.miners.thesaurus.vote"
SPELLING = {
    "spelling.TELLING_LETTERS": (1, 2, 3, 4),
    "label_model.SPELLING_SMOOTHING": (1, 2, 4),
    "belonging.SPELLING_DISCOUNT": (0, 0.5, 0.8),
}
TUNING_DRAWS = range(1000, 1060)


def tasks(bench, name):
    """Inputs, each with its thesauri."""
    whole = Labelled.read(bench, name)
    usual = [whole.glossary(each) for each in range(30 if name.endswith("lexname") else 0)]
    yield whole, [*usual, *map(whole.any_glossary, range(30, 50)), *map(whole.part, range(8))]
    yield whole, list(map(whole.tiny_glossary, range(60, 80)))
    fine = Labelled.read(bench, name, grouped=False)
    yield fine, list(map(fine.part, range(8, 16)))
    for number in range(50, 60):
        glossary, small = whole.any_glossary(number), whole.sample(number)
        yield whole.sample(number, glossary), [glossary]
        yield small, [small.part(number)]


def draws(labelled, thesauri, vectors):
    """For each thesaurus its examples, and which of the unknown words' labels are right."""
    words = Words.of(with_weights(labelled.features, "features"))
    if vectors:
        words = replace(words, vectors=np.array([vectors[word] for word in words.ids]))
    cues, problems = Cues.of(words), [Problem.of(words.ids, each) for each in thesauri]
    for training in trainings(words, cues, problems, Runner()):
        examples, names = training.run(cues)[1], training.problem.label_names
        pairs = zip(examples.unknown.rows, examples.unknown.labels, strict=True)
        right = [names[at] in labelled.truth[words.ids[training.unknown[row]]] for row, at in pairs]
        if right:
            yield examples, np.array(right)


def fit(runs: list[tuple[Examples, np.ndarray]]) -> Fitted:
    """The prior is the mean of the draws' own weights. Each draw's best labels count the most."""
    prior = np.zeros(runs[0][0].known.inputs.shape[1])
    for _ in range(PRIOR_ROUNDS):
        prior = np.mean([examples.density_ratio(prior) for examples, _ in runs], axis=0)
    columns = []
    for examples, right in runs:
        ratio, pairs = examples.density_ratio(prior), examples.unknown
        signs, log_ratios = examples.overlap(ratio), pairs.inputs @ ratio
        weights = 1 / (20 + np.argsort(np.argsort(-log_ratios)))
        inputs = np.column_stack([log_ratios, pairs.inputs, np.tile(signs, (len(right), 1))])
        columns.append((inputs, pairs.chances, right, weights / np.sqrt(weights.sum())))
    inputs, chances, right, weights = map(np.concatenate, zip(*columns, strict=True))

    def loss(fitted):
        scored = scores(chances, inputs @ fitted).clip(1e-9, 1 - 1e-9)
        slopes = (scored - right) / (1 - scored) * (1 - scored / chances)
        misfit = -weights @ np.log(np.where(right, scored, 1 - scored))
        return misfit + PENALTY / 2 * fitted @ fitted, (
            weights * slopes
        ) @ inputs + PENALTY * fitted

    slope, *rest = minimize(loss, np.zeros(inputs.shape[1]), jac=True).x.round(2).tolist()
    return Fitted(prior.round(2).tolist(), slope, rest[: len(prior)], rest[len(prior) :])


def runs_of(bench, with_vectors):
    runs = []
    for name in GROUPED:
        vectors = vectors_of(bench, name) if with_vectors else None
        runs += (run for task in tasks(bench, name) for run in draws(*task, vectors))
    for number in range(80):
        labelled, thesaurus = planted(number)
        vectors = planted_vectors(labelled, number) if with_vectors else None
        runs += draws(labelled, [thesaurus], vectors)
    return runs


def vectors_of(bench, name):
    """The default model's, which are kept for the next fit."""
    words = list(Labelled.read(bench, name).features)
    path = bench.scratch(f"{name.partition('.')[0]}.vectors.npy")
    if not path.exists():
        np.save(path, embeddings(words, "", Runner().jobs, lambda _: None))
    return dict(zip(words, np.load(path), strict=True))


def planted_vectors(labelled, number):
    """A direction for each class, in noise. They say little in some draws, and much in others."""
    draw = np.random.default_rng(number)
    centres = draw.normal(scale=draw.uniform(0.1, 0.8), size=(40, 384))
    rows = centres[[int(labels[0]) for labels in labelled.truth.values()]]
    rows += draw.normal(size=rows.shape)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return dict(zip(labelled.truth, rows.astype(np.float32), strict=True))


def quality(labelled):
    """The share that is right of each glossary's best 100 labels, and their Brier score."""
    shapes = labelled.tiny_glossary, labelled.any_glossary
    thesauri = {f"{each.__name__} {n}": each(n) for each in shapes for n in TUNING_DRAWS}
    best = []
    for found in extend_several(labelled.features, thesauri).values():
        found = sorted((each for each in found if each.labels), key=lambda each: -each.scores[0])
        best += ((it.scores[0], it.labels[0] in labelled.truth[it.word]) for it in found[:100])
    scored, right = np.transpose(best)
    return f"{right.sum() / len(thesauri):.1f}% {np.square(scored - right).mean():.3f}"


def qualities(bench):
    with patch(f"{VOTE}.propose.CONTEXTS", fit(runs_of(bench, with_vectors=False))):
        return [quality(Labelled.read(bench, name)) for name in GROUPED]


def main():
    bench = Bench(Path(sys.argv[1]), None, 1)
    if "--spelling" in sys.argv:
        for name, values in SPELLING.items():
            for value in values:
                with patch(f"{VOTE}.{name}", value):
                    print(name, value, *qualities(bench))
    else:
        print("CONTEXTS =", fit(runs_of(bench, with_vectors=False)))
        print("WITH_VECTORS =", fit(runs_of(bench, with_vectors=True)))


if __name__ == "__main__":
    main()
