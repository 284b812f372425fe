"""Exact patterns: Brin's DIPRE (1998) with typed slots, as in section 4 of Zhang et al.

Occurrences of known records are grouped by their order and middle. A group of two or more makes a
pattern, with the prefix and suffix that all of them share. What a pattern finds becomes known.
"""

import numpy as np

from orepipe.miners.extraction.mentions import Form
from orepipe.miners.extraction.occurrences import EDGE, Integers, Mask, Occurrences, largest_by
from orepipe.miners.extraction.records import Pattern
from orepipe.miners.extraction.scoring import Judged, Scores

# A pattern is trusted this much less than the records that it came from, so that drift ranks last.
TRUST_PER_STEP = 0.8


def score(found: Occurrences, judged: Judged) -> Scores:
    middles = found.middles(found.symbols)
    named = (found.column("form") == Form.NAMED).all(axis=1)
    by_middle = np.flatnonzero(named)[np.argsort(middles[named], kind="stable")]
    bounds = np.searchsorted(middles[by_middle], np.arange(middles.max() + 2))

    confidences = np.zeros(len(found))
    patterns: dict[tuple[int, int, int], Pattern] = {}
    known, fresh, trust = judged.right, judged.right, 1.0
    while fresh.any():
        for middle in np.unique(middles[fresh & named]):
            group = by_middle[bounds[middle] : bounds[middle + 1]]
            examples = group[known[group]]
            if len(examples) < 2:
                continue
            before, prefixed = _shared(found, found.first, -1, examples, group)
            after, suffixed = _shared(found, found.last, 1, examples, group)
            matches = group[prefixed & suffixed]
            confidence = trust * _precision(found, judged, matches)
            if confidence and (middle, before, after) not in patterns:
                confidences[matches] = np.maximum(confidences[matches], confidence)
                text = found.pattern(examples[0], before, after)
                patterns[middle, before, after] = Pattern(text, round(confidence, 3), len(matches))
        fresh = (largest_by(found.records, confidences) > 0)[found.records] & ~known & ~judged.wrong
        known, trust = known | fresh, trust * TRUST_PER_STEP
    return Scores(confidences, list(patterns.values()))


def _shared(
    found: Occurrences, places: Integers, step: int, examples: Integers, group: Integers
) -> tuple[int, Mask]:
    """How many symbols the examples share from `places` on, and who else in the group has them."""
    length, matching = 0, np.ones(len(group), bool)
    while True:
        offset = step * (length + 1)
        symbols = found.symbols[places[examples] + offset]
        if symbols[0] == EDGE or (symbols != symbols[0]).any():
            return length, matching
        matching[matching] = found.symbols[places[group[matching]] + offset] == symbols[0]
        length += 1


def _precision(found: Occurrences, judged: Judged, matches: Integers) -> float:
    """Laplace's estimate from the judged records, or 0 if most of them were rejected."""
    right, wrong = (len(np.unique(found.records[matches[each[matches]]])) for each in judged)
    return 0 if wrong > right else (right + 1) / (right + wrong + 2)
