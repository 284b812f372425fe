"""Soft patterns: each occurrence gets a probability, from signals that hold for any relation.

The idea of tolerant patterns, scored by the records that they confirm and contradict, is that of
Snowball (Agichtein and Gravano, 2000). Here a first pass compares each occurrence with the seeds,
and a second also with the records that the first believes in. Small fitted networks weigh the
signals, alike for every relation and language.
"""

import numpy as np

from orepipe.miners.extraction import prevalence
from orepipe.miners.extraction.contexts import Contexts
from orepipe.miners.extraction.evidence import Evidence
from orepipe.miners.extraction.network import fitted
from orepipe.miners.extraction.occurrences import Floats, Mask, Occurrences, best_by
from orepipe.miners.extraction.records import Pattern

PATTERNS_SHOWN = 20
# The log odds that grammar takes from a wording which says the opposite of the seeds'.
CONTRARY = 8
# The same for one that only says what may be, or has an unknown verb. It is still worth a check.
HEDGED = 1.5
# Less than this share of the examples is less than one of five seeds.
FEW = 0.15
# The log odds that wording alone can reach.
SUREST = 3


def log_odds(found: Occurrences, contexts: Contexts, right: Mask, seeds: Mask) -> Floats:
    """Both mark whole records. `right` ones teach, and the `seeds` are a fair sample of them."""
    networks, evidence = fitted(), Evidence(found, contexts, right)
    prior = networks["layout"].probability(evidence.layout)
    if not right.any():
        return networks["layout"].log_odds(evidence.layout) - CONTRARY * contexts.negated
    examples = evidence.examples(prior)
    signals = evidence.from_examples(examples)
    against = CONTRARY * contrary(found, contexts, examples)
    beliefs = networks["first pass"].probability(signals) * (against == 0)
    odds = networks["second pass"].log_odds({**signals, **evidence.from_beliefs(beliefs, examples)})
    symptoms = prevalence.symptoms(
        found, odds, seeds if seeds.any() else right, contexts.population
    )
    share = float(networks["share"].log_odds(symptoms)[0])
    odds = networks["confidence"].log_odds(prevalence.with_share(odds, share))
    # Where the seeds are hedged as other pairs are ("may cause fever"), a hedge means nothing.
    if examples @ contexts.hedged < examples.sum() * (contexts.population @ contexts.hedged) / 2:
        against = np.maximum(against, HEDGED * contexts.hedged)
    # The networks doubt a lone verb, but among a handful of sentences not always enough.
    is_lone = signals["lone head, where seeds agree"] > 0.5
    against = np.maximum(against, HEDGED * (is_lone & ~right))
    return np.where(against > 0, np.minimum(odds, 0) - against, tempered(odds))


def tempered(odds: Floats) -> Floats:
    """Invented text teaches a certainty that real text never earns."""
    return np.where(odds > 0, SUREST * np.tanh(odds / SUREST), odds)


def contrary(found: Occurrences, contexts: Contexts, examples: Floats) -> Mask:
    """Negated, or two items of one list, where the examples are not; or with the examples' verb,
    but the roles exchanged."""
    half = examples.sum() / 2
    negated = contexts.negated & (examples @ contexts.negated < half)
    listed = contexts.enumerated & (examples @ contexts.enumerated < FEW * examples.sum())
    # A head is a word and the side that does what it says.
    uses = np.bincount(contexts.heads, examples, (contexts.heads.max() | 1) + 1)
    exchanged = (uses[contexts.heads ^ 1] > 0.5) & (uses[contexts.heads] < 0.1)
    other_voice = contexts.passive != (examples @ contexts.passive > half)
    return negated | listed | (exchanged & other_voice & (found.twins != np.arange(len(found))))


def best_patterns(contexts: Contexts, beliefs: Floats) -> list[Pattern]:
    patterns = contexts.patterns
    sizes = np.bincount(patterns)
    means = np.bincount(patterns, beliefs) / sizes
    samples = best_by(patterns, beliefs)
    best = np.argsort(-sizes * means**3, kind="stable")[:PATTERNS_SHOWN]
    return [
        Pattern(contexts.pattern(samples[p]), round(float(means[p]), 3), int(sizes[p]))
        for p in best
    ]
