"""Rocchio's relevance feedback, as formula (5) of Zhang et al.

The query vector starts at zero, and each round corrects that of the round before.
"""

from collections import defaultdict

import numpy as np

from orepipe.miners.extraction.bags import Bags
from orepipe.miners.extraction.learners import Query
from orepipe.miners.extraction.learners.okapi import best_terms
from orepipe.miners.extraction.occurrences import Mask

ALPHA, BETA, GAMMA = 0.5, 1.0, 0.9
TERMS = 20


class Rocchio:
    def __init__(self) -> None:
        self.vector: dict[str, float] = {}

    def learn(self, bags: Bags, relevant: Mask) -> list[Query]:
        """The heaviest terms of the corrected vector."""
        shares = np.where(relevant, BETA / relevant.sum(), -GAMMA / (~relevant).sum())
        vector = defaultdict(float, {word: ALPHA * value for word, value in self.vector.items()})
        for word, change in zip(bags.words, (shares @ bags.weighted()).tolist(), strict=True):
            vector[word] += change
        self.vector = dict(vector)
        return best_terms(list(vector), np.array(list(vector.values())), TERMS)
