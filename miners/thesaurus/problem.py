"""What the methods are given and what they give back."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.sparse import pruned, transposed

WORDS_PER_TASK = 500
SCORE_DIGITS = 4
# With fewer unknown words there is too little to tell whether a thesaurus is a glossary.
LEAST_BEYOND_GLOSSARY = 100


class Proposal(NamedTuple):
    """The labels for one word, best first, and the evidence for them."""

    word: str
    labels: Sequence[str] = ()
    scores: Sequence[float] = ()
    neighbours: Sequence[str] = ()
    because: Sequence[str] = ()
    spelling: Sequence[str] = ()
    exact: bool = True

    def above(self, min_score: float) -> Proposal:
        kept = sum(score >= min_score for score in self.scores)
        if not kept:
            return Proposal(self.word, exact=self.exact)
        return self._replace(labels=self.labels[:kept], scores=self.scores[:kept])

    def capped(self, other: Proposal) -> Proposal:
        """The labels that both give, each with the lower of its two scores."""
        caps = dict(zip(other.labels, other.scores, strict=True))
        own = zip(self.labels, self.scores, strict=True)
        scores = {label: min(score, caps[label]) for label, score in own if label in caps}
        if not scores:
            return Proposal(self.word, exact=self.exact)
        labels = sorted(scores, key=scores.__getitem__, reverse=True)
        return self._replace(labels=labels, scores=[scores[label] for label in labels])


# The index of a problem, and the proposals for the next of its targets.
Batches = Iterator[tuple[int, list[Proposal]]]


@dataclass(frozen=True)
class Words:
    """Words with their features: all that the thesauri of a run have in common.

    `vectors` is a NumPy array with a row for each word, if a pretrained model was asked for.
    """

    ids: Sequence[str]
    feature_names: Sequence[str]
    features: Matrix
    vectors: Any = None

    @classmethod
    def of(cls, sets: Transactions) -> Words:
        weights = sets.weights or array("d", [1]) * len(sets.rows.values)
        return cls(sets.ids or [], sets.names, pruned(Matrix(sets.rows, weights, len(sets.names))))

    @cached_property
    def holders(self) -> Matrix:
        """For each feature, the words that have it."""
        return transposed(self.features)

    def shared_features(self, word: int, others: Sequence[int]) -> list[str]:
        """Those that most of the others have come first."""
        own = set(self.features.rows[word] if others else ())
        shared: Counter[int] = Counter()
        for other in others:
            shared.update(sorted(own.intersection(self.features.rows[other])))
        return [self.feature_names[feature] for feature, _ in shared.most_common()]

    def __len__(self) -> int:
        return len(self.ids)


@dataclass(frozen=True)
class Problem:
    """One thesaurus, lined up with the words. A word is known if its row of `labels` is not empty.

    Labels are numbered in the order of their names. `targets` are the words to label, ascending.
    """

    label_names: Sequence[str]
    labels: Ragged
    targets: Sequence[int]

    @classmethod
    def of(cls, ids: Sequence[str], entries: Mapping[str, Sequence[str]]) -> Problem:
        rows = [entries.get(word, ()) for word in ids]
        names = sorted({label for row in rows for label in row})
        number = {name: index for index, name in enumerate(names)}
        labels = Ragged.from_rows(sorted({number[label] for label in row}) for row in rows)
        return cls(names, labels, [word for word, row in enumerate(rows) if not row])

    @cached_property
    def known(self) -> list[int]:
        offsets = self.labels.offsets
        return [word for word in range(len(self.labels)) if offsets[word] < offsets[word + 1]]

    @cached_property
    def unknown(self) -> list[int]:
        return [word for word, size in enumerate(self.labels.sizes()) if not size]

    @property
    def is_glossary(self) -> bool:
        """Whether the thesaurus lacks most of the words, so that many may belong nowhere."""
        return len(self.unknown) > max(len(self.known), LEAST_BEYOND_GLOSSARY)

    def without(self, labels: Container[int]) -> Problem:
        """The problem of labelling the words that belong nowhere once these labels are gone."""
        rows = [[label for label in row if label not in labels] for row in self.labels]
        strays = [word for word in self.known if not rows[word]]
        return Problem(self.label_names, Ragged.from_rows(rows), strays)

    def hiding(self, words: Sequence[int]) -> Problem:
        """The problem of labelling these known words from the others."""
        hidden = set(words)
        rows = (() if word in hidden else row for word, row in enumerate(self.labels))
        return Problem(self.label_names, Ragged.from_rows(rows), words)


def word_tasks(words: int) -> Iterator[range]:
    return (range(at, min(at + WORDS_PER_TASK, words)) for at in range(0, words, WORDS_PER_TASK))


def target_tasks(problems: Sequence[Problem]) -> Iterator[tuple[int, Sequence[int]]]:
    """The index of each problem with some of its targets, in order."""
    for index, problem in enumerate(problems):
        for task in word_tasks(len(problem.targets)):
            yield index, problem.targets[task.start : task.stop]
