"""Soft patterns: each occurrence gets a probability, from signals that hold for any relation.

The idea of tolerant patterns, scored by the records that they confirm and contradict, is that of
Snowball (Agichtein and Gravano, 2000). Here a first pass compares each occurrence with the seeds,
and later passes also with the records that the pass before believes in. A logistic model weighs
the signals. Its weights are the same for every relation and language.
"""

from collections.abc import Mapping

import numpy as np

from orepipe.miners.extraction.contexts import Contexts
from orepipe.miners.extraction.mentions import Form
from orepipe.miners.extraction.occurrences import (
    Floats,
    Integers,
    Mask,
    Occurrences,
    best_by,
    group_sizes,
    largest_by,
)
from orepipe.miners.extraction.records import Pattern
from orepipe.miners.extraction.scoring import Judged, Scores
from orepipe.miners.extraction.weights import FIRST_PASS, LATER_PASSES, LAYOUT

PASSES = 3
PATTERNS_SHOWN = 20
# Many examples are scaled down to this weight in all, which is the range that the model knows.
EXAMPLE_WEIGHT = 8
# The model's opinion of an occurrence counts as this many answers about its pattern.
MODEL_ANSWERS = 3

Signals = dict[str, Floats]


def score(found: Occurrences, judged: Judged, population: Floats) -> Scores:
    """`population` is the share of the whole corpus's occurrences that each one stands for."""
    evidence = Evidence(found, judged, population)
    signals = evidence.from_examples(probability(evidence.layout, LAYOUT))
    beliefs = probability(signals, FIRST_PASS)
    for _ in range(PASSES - 1):
        beliefs = probability(signals | evidence.from_beliefs(beliefs), LATER_PASSES)
    beliefs = _with_rejections(found, evidence.contexts.patterns, judged, beliefs)
    return Scores(beliefs, _best_patterns(evidence.contexts, beliefs))


def probability(signals: Signals, weights: Mapping[str, float]) -> Floats:
    odds = sum(weight * signals[name] for name, weight in weights.items())
    return (1 + np.tanh(odds / 2)) / 2


class Evidence:
    """The signals, by name. Each has a value for every occurrence."""

    def __init__(self, found: Occurrences, judged: Judged, population: Floats) -> None:
        self._found = found
        self._judged = judged
        self._population = population
        self.contexts = contexts = Contexts(found, population)
        self._pattern_sizes = group_sizes(contexts.patterns)
        # The more pairs a typical document holds, the fewer of them are of any one relation.
        crowding = self._mean(np.log(group_sizes(found.documents)))
        self.layout: Signals = {
            "constant": np.ones(len(found)),
            "words between": np.log1p(contexts.words_between),
            "entities between": np.log1p(contexts.entities_between),
            "unsaid": (found.column("form") == Form.UNSAID).any(axis=1) * 1.0,
            "opens sentence": contexts.opens_sentence * 1.0,
            "repeated": np.log(np.minimum(group_sizes(found.records), 4)),
            "rivals in sentence": np.log(group_sizes(found.pairs[:, 1])),
            "crowded documents": np.full(len(found), min(crowding, 2)),
        }

    def from_examples(self, prior: Floats) -> Signals:
        """`prior` says which of a seed's occurrences is likely to be the one that states it."""
        contexts, (right, wrong) = self.contexts, self._judged
        examples = right * self._shares((prior / (1 - prior)) ** 2)
        examples /= max(1, examples.sum() / EXAMPLE_WEIGHT)
        # Another partner for a seed's first side is probably a near miss.
        misses = np.maximum(self._contradiction(right * 1.0) * prior / self._mean(prior), wrong)
        near, middle, words = (
            view.likeness(examples) for view in (contexts.near, contexts.middle, contexts.words)
        )
        leads = self._found.column("start")[:, 0] == 0
        seeds_lead = examples[leads].sum() / (examples.sum() + 1)
        # A pattern so common that some seed should have it, though none does.
        unused = np.log1p(20 * self._in_pattern(self._population))
        unused /= 1 + 5 * self._in_pattern(examples)
        return self.layout | {
            "near like seeds": contexts.near.cosine(examples),
            "middle like seeds": middle,
            "words like seeds": words,
            "leads like seeds": (leads - self._mean(leads)) * seeds_lead,
            "near like misses": contexts.near.likeness(misses, doubt=3),
            "middle like misses": contexts.middle.likeness(misses, doubt=3),
            "common middle": contexts.middle.commonness(examples),
            "pattern without seeds": unused,
            "ordinary seeds": np.full(len(prior), self._rank(near + middle + words, examples)),
        }

    def from_beliefs(self, own: Floats) -> Signals:
        """`own` is what the pass before made of each occurrence."""
        contexts, records, (right, wrong) = self.contexts, self._found.records, self._judged
        beliefs = np.where(right, 1, own * ~wrong)
        in_record = largest_by(records, beliefs)[records]
        confident = in_record**3 * self._shares(np.sqrt(own / (1 - own + 1e-9))) * ~right
        # A sure record in a wording that is not yet believed is how new patterns are found.
        news = np.maximum(in_record - own, 0) * in_record**2
        # How sure an occurrence's record would be without it.
        runner_up = largest_by(records, beliefs * (beliefs < in_record))[records]
        confirmation = np.where(right | (beliefs < in_record), in_record, runner_up) ** 2
        voices = self._pattern_sizes + 3
        return {
            "words like records": contexts.words.likeness(confident, doubt=3),
            "names like records": contexts.names.likeness(confident, doubt=3),
            "near like news": contexts.near.likeness(news, doubt=3),
            "pattern believed": self._in_pattern(beliefs - self._mean(beliefs)) / voices,
            "pattern confirmed": self._in_pattern(confirmation) / voices,
            "contradicted": self._contradiction(beliefs),
            "better the other way round": _outdone(self._twins(), own),
            "better partner": _outdone(self._found.pairs[:, 0], own),
        }

    def _shares(self, merits: Floats) -> Floats:
        """Divides a weight of 1 among each record's occurrences."""
        records, merits = self._found.records, merits + 1e-12
        return merits / np.bincount(records, merits)[records]

    def _in_pattern(self, values: Floats) -> Floats:
        """The sum over the other occurrences of the same pattern."""
        patterns = self.contexts.patterns
        return np.bincount(patterns, values)[patterns] - values

    def _contradiction(self, beliefs: Floats) -> Floats:
        """How much surer the best record with the same first side is."""
        records, firsts = self._found.records, self._found.sides[:, 0]
        return largest_by(firsts, beliefs)[firsts] - largest_by(records, beliefs)[records]

    def _twins(self) -> Integers:
        """Two names of one type make two occurrences, one each way round. These share a number."""
        found = self._found
        return np.unique(found.first.astype(np.int64) << 32 | found.last, return_inverse=True)[1]

    def _rank(self, scores: Floats, examples: Floats) -> float:
        """The log share of occurrences that outscore a typical example."""
        typical = (examples * scores).sum() / max(examples.sum(), 1e-9)
        return float(np.log(self._mean((scores > typical) & ~self._judged.right) + 0.01))

    def _mean(self, values: Floats | Mask) -> float:
        return float(np.sum(values * self._population))


def _outdone(groups: Integers, beliefs: Floats) -> Floats:
    """By what log odds the best of each occurrence's group is surer."""
    odds = (beliefs + 1e-3) / (1 - beliefs + 1e-3)
    return np.log(largest_by(groups, odds)[groups] / odds)


def _with_rejections(
    found: Occurrences, patterns: Integers, judged: Judged, beliefs: Floats
) -> Floats:
    """Each rejected record lowers the patterns that found it, and right ones make up for it."""
    weights = beliefs / np.maximum(np.bincount(found.records, beliefs), 1e-9)[found.records]
    right, wrong = (np.bincount(patterns, weights * each)[patterns] for each in judged)
    return beliefs * (MODEL_ANSWERS + right) / (MODEL_ANSWERS + right + wrong)


def _best_patterns(contexts: Contexts, beliefs: Floats) -> list[Pattern]:
    patterns = contexts.patterns
    sizes = np.bincount(patterns)
    means = np.bincount(patterns, beliefs) / sizes
    samples = best_by(patterns, beliefs)
    best = np.argsort(-sizes * means**3, kind="stable")[:PATTERNS_SHOWN]
    return [
        Pattern(contexts.pattern(samples[p]), round(float(means[p]), 3), int(sizes[p]))
        for p in best
    ]
