"""Labels from the concept whose known words agree best.

Ikeda et al., "クラス分類問題における形式概念解析を用いた近傍決定手法" (2013).

The candidates are the concepts that hold the word and a known word, and have a non-empty intent.
The best score wins, then the largest extent, and ties are united. Most words have a concept that
scores 1 (see `BestConcepts`). For the rest the concepts of the known words are scored, and the best
are then widened by as many unknown words as they can take.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.row_index import RowIndex
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.itemsets.search import closed_itemsets
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.thesaurus.concept.best_concepts import BestConcepts
from orepipe.miners.thesaurus.concept.local_context import LocalContext
from orepipe.miners.thesaurus.concept.mean_jaccard import TOLERANCE, MeanJaccard
from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.problem import (
    SCORE_DIGITS,
    Batches,
    Problem,
    Proposal,
    Words,
    word_tasks,
)
from orepipe.miners.thesaurus.settings import Settings

_EXTENT_WORDS_AT_ONCE = 1 << 24


@dataclass(frozen=True)
class _Classes:
    """A class is the known words that have one set of labels. Unknown words are of class -1."""

    of_word: array[int]
    labels: Ragged
    label_names: Sequence[str]
    targets: frozenset[int]

    @classmethod
    def of(cls, problem: Problem) -> _Classes:
        rows = [tuple(row) for row in problem.labels]
        classes = sorted(dict.fromkeys(filter(None, rows)), key=len)
        number = {labels: index for index, labels in enumerate(classes)}
        of_word = array("i", (number.get(row, -1) for row in rows))
        targets = frozenset(problem.targets)
        return cls(of_word, Ragged.from_rows(classes), problem.label_names, targets)


_Job = tuple[Words, Matrix, list[_Classes], Settings]


def propose(
    words: Words, problems: Sequence[Problem], settings: Settings, runner: Runner
) -> Batches:
    job = words, words.holders, [_Classes.of(problem) for problem in problems], settings
    for batches in runner.map(_propose_some, job, word_tasks(len(words)), holds_gil=True):
        yield from enumerate(batches)


def _propose_some(job: _Job, task: range) -> list[list[Proposal]]:
    words, holders, thesauri, settings = job
    context = LocalContext(words.features, holders)
    scorers = [MeanJaccard(classes.labels, len(classes.label_names)) for classes in thesauri]
    batches: list[list[Proposal]] = [[] for _ in thesauri]
    for word in task:
        asking = [index for index, classes in enumerate(thesauri) if word in classes.targets]
        if asking:
            context.focus(word)
        for index in asking:
            classes = thesauri[index]
            concepts = BestConcepts(
                context, classes.of_word, len(classes.labels), settings.search_limit
            )
            pure = concepts.search_pure()
            score = 1.0 if pure else _search_mixed(concepts, scorers[index])
            batches[index].append(
                _proposal(words, word, classes, concepts, score, settings.explain)
            )
    return batches


def _search_mixed(concepts: BestConcepts, scorer: MeanJaccard) -> float:
    """Find the best concepts where none is pure, so that each has two known words or more."""
    rows, width, classes = concepts.known_rows()
    best = 0.0
    tied: list[tuple[float, list[int]]] = []
    for intents, extents in _concepts(rows, width):
        scored = scorer.contenders(extents, classes, best, concepts.steps_left)
        tied += [(score, intents[index]) for score, index in scored]
        best = max([best, *(score for score, _ in scored)])
        if not concepts.spend(scorer.steps):
            break
    for score, intent in tied:
        if score >= best - TOLERANCE:
            concepts.search_around(intent)
    return best


def _concepts(rows: Ragged, width: int) -> Iterator[tuple[Ragged, Ragged]]:
    """The intents and extents of the concepts of two rows or more, a bounded number at a time."""
    index = RowIndex(rows, width)
    step = 1 + _EXTENT_WORDS_AT_ONCE // (len(rows) + 1)
    for batch in closed_itemsets(Transactions([""] * width, rows), 2, runner=Runner(1)):
        for start in range(0, len(batch), step):
            intents = batch.items.slice(start, start + step)
            yield intents, index.extents(intents)


def _proposal(
    words: Words,
    word: int,
    classes: _Classes,
    concepts: BestConcepts,
    score: float,
    explain: int | None,
) -> Proposal:
    """Labels that more of the neighbours have come first. All have the best score."""
    neighbours, intent = concepts.result()
    held: Counter[int] = Counter()
    for each, members in Counter(map(classes.of_word.__getitem__, neighbours)).items():
        held.update(dict.fromkeys(classes.labels[each], members))
    labels = sorted(held, key=lambda label: (-held[label], label))
    return Proposal(
        words.ids[word],
        [classes.label_names[label] for label in labels],
        [round(score, SCORE_DIGITS)] * len(labels),
        [words.ids[neighbour] for neighbour in neighbours[:explain]],
        [words.feature_names[feature] for feature in intent[:explain]],
        exact=concepts.exact,
    )
