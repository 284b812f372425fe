"""Chooses the next documents to read, through learned queries (Zhang et al., section 5)."""

import random
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cached_property
from itertools import islice

import numpy as np

from orepipe.miners.extraction.bags import BagMaker, Bags
from orepipe.miners.extraction.learners import Query, okapi, slipper, svm
from orepipe.miners.extraction.learners.rocchio import Rocchio
from orepipe.miners.extraction.occurrences import Mask
from orepipe.miners.extraction.repository import Repository, all_of
from orepipe.miners.extraction.training import Training

# A larger class is sampled, so that learning costs the same for any size of corpus.
LARGEST_CLASS = 1500
# How many queries of each list are joined with AND.
JOINED = 6
# A long document matches more queries by chance, and takes longer to tag.
LENGTH_PENALTY = 0.15

Learner = Callable[[Bags, Mask], list[Query]]
_BOOLEAN_LEARNERS: dict[str, Learner] = {
    "okapi": okapi.learn,
    "slipper": slipper.learn,
    "svm": svm.learn,
}


class Selector:
    def __init__(self, index: Repository, bags: BagMaker, learner: str) -> None:
        self._index = index
        self._bags = bags
        self._learner = learner
        self._rocchio = Rocchio()
        self._random = random.Random(0)
        self._shuffled = self._random.sample(range(len(index)), len(index))

    def at_random(self, count: int, read: Collection[int]) -> list[int]:
        return list(islice((each for each in self._shuffled if each not in read), count))

    def choose(
        self, training: Training, count: int, read: Collection[int]
    ) -> tuple[list[int], list[str]]:
        """`count` unread documents, and the queries that were run. Chance makes up a shortfall."""
        chosen: list[int] = []
        asked: list[str] = []
        for queries in self.queries(training) if count else ():
            if len(chosen) < count:
                texts = {text: weight for terms, weight in queries if (text := all_of(terms))}
                chosen += self._retrieve(texts, {*read, *chosen})[: count - len(chosen)]
                asked += texts
        return chosen + self.at_random(count - len(chosen), {*read, *chosen}), asked

    def queries(self, training: Training) -> list[list[Query]]:
        """Lists of queries, each to be used when those before it have run dry."""
        yielding = training.d1 + training.presumed
        if self._learner == "random":
            return []
        if self._learner == "rocchio":
            return [self._learn(self._rocchio.learn, yielding, training.d2 + training.d3)]
        learner = _BOOLEAN_LEARNERS[self._learner]
        for_records = self._learn(learner, yielding, training.d3)
        for_topic = self._learn(learner, training.d1, training.d2)
        return [_joined(for_records, for_topic), for_records or for_topic]

    def _learn(self, learner: Learner, relevant: list[int], others: list[int]) -> list[Query]:
        if not relevant or not others:
            return []
        relevant, others = (
            self._random.sample(each, min(len(each), LARGEST_CLASS)) for each in (relevant, others)
        )
        bags = self._bags.of(relevant + others)
        labels = np.arange(len(relevant) + len(others)) < len(relevant)
        return learner(bags, labels) if bags.words else []

    def _retrieve(self, queries: dict[str, float], read: Collection[int]) -> list[int]:
        """Unread matches, by the weights of the queries that they match and by how well they do."""
        scores: defaultdict[int, float] = defaultdict(float)
        for query, weight in queries.items():
            found = self._index.search(query)
            best = max(found.values(), default=1)
            for document, score in found.items():
                scores[document] += weight * score / best
        unread = (document for document in scores if document not in read)
        return sorted(
            unread, key=lambda document: (-scores[document] / self._costs[document], document)
        )

    @cached_property
    def _costs(self) -> list[float]:
        return [(length + 1) ** LENGTH_PENALTY for length in self._index.lengths()]


def _joined(firsts: list[Query], seconds: list[Query]) -> list[Query]:
    """
    >>> _joined([Query(("based",), 2)], [Query(("software",), 3), Query(("linux",), 1)])
    [Query(terms=('based', 'software'), weight=6), Query(terms=('based', 'linux'), weight=2)]
    """
    firsts, seconds = (sorted(each, key=lambda q: -q.weight)[:JOINED] for each in (firsts, seconds))
    return [
        Query(tuple(dict.fromkeys(first.terms + second.terms)), first.weight * second.weight)
        for first in firsts
        for second in seconds
    ]
