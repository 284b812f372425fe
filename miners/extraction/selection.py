"""Chooses the next documents to read, through learned queries (Zhang et al., section 5)."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from functools import cache, cached_property
from itertools import islice

import numpy as np

from orepipe.miners.core import logistic
from orepipe.miners.extraction.bags import BagMaker, Bags
from orepipe.miners.extraction.learners import Query, okapi, slipper, svm
from orepipe.miners.extraction.learners.rocchio import Rocchio
from orepipe.miners.extraction.occurrences import Floats, Mask
from orepipe.miners.extraction.repository import Repository, all_of
from orepipe.miners.extraction.training import Training

# A larger class is sampled, so that learning costs the same for any size of corpus.
LARGEST_CLASS = 1500
# How many queries of each list are joined with AND.
JOINED = 6
# A long document takes longer to tag.
LENGTH_PENALTY = 0.15
# How firmly the regression holds to the learner's weights (`extraction.selection_redocred`).
PENALTY = 8

# The words around a document's records say better than all its words what yields a record.
Near = Mapping[int, set[str]]
Learner = Callable[[Bags, Mask], list[Query]]
_BOOLEAN_LEARNERS: dict[str, Learner] = {
    "okapi": okapi.learn,
    "slipper": slipper.learn,
    "svm": svm.learn,
}


class Selector:
    def __init__(self, index: Repository, bags: BagMaker, learner: str) -> None:
        self._index = index
        self._matches = cache(lambda query: np.array(index.matches(query), np.int32))
        self._bags = bags
        self._learner = learner
        self._rocchio = Rocchio()
        self._random = random.Random(0)
        self._shuffled = self._random.sample(range(len(index)), len(index))

    def at_random(self, count: int, read: Collection[int]) -> list[int]:
        return list(islice((each for each in self._shuffled if each not in read), count))

    def choose(
        self, training: Training, count: int, read: Collection[int], near: Near
    ) -> tuple[list[int], list[str]]:
        """`count` unread documents, and the queries that were run. Chance makes up a shortfall."""
        chosen: list[int] = []
        asked: list[str] = []
        for queries in self.queries(training, near) if count else ():
            if len(chosen) < count:
                texts = {text: weight for terms, weight in queries if (text := all_of(terms))}
                chosen += self._retrieve(texts, training, {*read, *chosen})[: count - len(chosen)]
                asked += texts
        return chosen + self.at_random(count - len(chosen), {*read, *chosen}), asked

    def queries(self, training: Training, near: Near) -> list[list[Query]]:
        """Lists of queries, each to be used when those before it have run dry."""
        yielding = training.d1 + training.presumed
        if self._learner == "random":
            return []
        if self._learner == "rocchio":
            return [self._learn(self._rocchio.learn, yielding, training.d2 + training.d3, {})]
        learner = _BOOLEAN_LEARNERS[self._learner]
        for_records = self._learn(learner, yielding, training.d3, near)
        for_topic = self._learn(learner, training.d1, training.d2, {})
        return [_joined(for_records, for_topic), for_records or for_topic]

    def _learn(
        self, learner: Learner, relevant: list[int], others: list[int], near: Near
    ) -> list[Query]:
        if not relevant or not others:
            return []
        relevant, others = (
            self._random.sample(each, min(len(each), LARGEST_CLASS)) for each in (relevant, others)
        )
        bags = self._bags.of(relevant + others)
        labels = np.arange(len(relevant) + len(others)) < len(relevant)
        counts = Counter(word for each in relevant for word in near.get(each, ()))
        if counts:
            shares = np.array([counts[word] for word in bags.words]) / (labels @ bags.matrix + 1)
            bags = bags._replace(nearness=shares)
        return learner(bags, labels) if bags.words else []

    def _retrieve(
        self, queries: dict[str, float], training: Training, read: Collection[int]
    ) -> list[int]:
        """Unread matches, the likeliest to hold a record first.

        Queries overlap, so a regression on the documents read says what each adds to the others.
        With few documents it keeps to the learner's own weights.
        """
        if not queries:
            return []
        matches = np.zeros((len(queries), len(self._index)), bool)
        for row, query in zip(matches, queries, strict=True):
            row[self._matches(query)] = True
        yielding = training.d1 + training.presumed
        known = yielding + training.d2 + training.d3
        inputs = np.column_stack([matches[:, known].T, self._lengths[known], np.ones(len(known))])
        prior = np.array([*queries.values(), 0, 0]) / max(queries.values())
        outcomes = (np.arange(len(known)) < len(yielding)).astype(float)
        *weights, of_length, _ = logistic.fit(inputs, outcomes, prior, penalty=PENALTY)
        scores = sum(map(np.multiply, weights, matches), of_length * self._lengths)
        scores -= LENGTH_PENALTY * self._lengths
        unread = np.setdiff1d(np.flatnonzero(matches.any(axis=0)), list(read))
        return unread[np.argsort(-scores[unread], kind="stable")].tolist()

    @cached_property
    def _lengths(self) -> Floats:
        logs = np.log1p(self._index.lengths())
        return logs - logs.mean()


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
