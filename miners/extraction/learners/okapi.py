"""Okapi's term selection value (Robertson 1997), as formula (4) of Zhang et al.

The formula divides by zero for a word that only relevant documents hold, so each count in its odds
ratio gets the usual 0.5. A word counts for more the more often it stands near a record.
"""

import numpy as np

from orepipe.miners.extraction.bags import Bags
from orepipe.miners.extraction.learners import Query
from orepipe.miners.extraction.occurrences import Floats, Mask

TERMS = 100


def selection_values(bags: Bags, relevant: Mask) -> Floats:
    """0 for a word that is no more common in the relevant documents than in the others."""
    wanted, others = relevant.sum(), (~relevant).sum()
    in_wanted, in_others = relevant @ bags.matrix, ~relevant @ bags.matrix
    odds = (in_wanted + 0.5) / (wanted - in_wanted + 0.5)
    other_odds = (in_others + 0.5) / (others - in_others + 0.5)
    return np.maximum(in_wanted / wanted - in_others / others, 0) * np.log(odds / other_odds)


def learn(bags: Bags, relevant: Mask) -> list[Query]:
    return best_terms(bags.words, selection_values(bags, relevant) * bags.nearness, TERMS)


def best_terms(words: list[str], values: Floats, count: int) -> list[Query]:
    best = np.argsort(-values, kind="stable")[:count]
    return [Query((words[word],), float(values[word])) for word in best if values[word] > 0]
