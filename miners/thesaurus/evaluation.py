"""Cross-validation: hide some known words or labels in turn, and see what their words then get."""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum
from operator import itemgetter
from typing import NamedTuple

from orepipe.miners.thesaurus.problem import Problem, Proposal
from orepipe.miners.thesaurus.settings import Settings

# Words with their proposals.
Found = Sequence[tuple[int, Proposal]]
MOST_LABEL_FOLDS = 4


class Evaluation(NamedTuple):
    """Precision, recall and F1 are taken per word, then averaged. A word with no labels scores 0.

    `top_tenth` is the precision of the tenth of all proposed labels that score highest. All these
    are for words that do belong in the thesaurus. `nowhere` is the share of the words that belong
    nowhere and yet get a label. `expected` is the mean score of the first labels that `vote` gives
    the unknown words. Either is None where it cannot be measured.
    """

    method: str
    k: int | None
    precision: float
    recall: float
    f1: float
    top_tenth: float
    words: int
    inexact: int
    nowhere: float | None
    expected: float | None


def folds_of(ids: Sequence[str], problem: Problem, count: int) -> list[Problem]:
    """A word's fold is its number, from 1, modulo `count`. Sets with one id follow the first."""
    numbers: dict[str, int] = {}
    folds: dict[int, list[int]] = {}
    for word in problem.known:
        folds.setdefault(numbers.setdefault(ids[word], word + 1) % count, []).append(word)
    return [problem.hiding(words) for words in folds.values()]


def label_folds(problem: Problem, count: int) -> list[Problem]:
    """Each lacks one fold of the labels, whose words then belong nowhere."""
    labels = len(problem.label_names)
    folds = min(count, labels, MOST_LABEL_FOLDS) if labels > 1 else 0
    return [problem.without(range(fold, labels, count)) for fold in range(folds)]


def measure(
    settings: Settings, problem: Problem, proposals: Found, strays: Found, unknown: Found
) -> Evaluation:
    """`proposals` are for the hidden words, and `strays` for those of the hidden labels."""
    per_word: list[tuple[float, float, float]] = []
    per_label: list[tuple[float, bool]] = []
    for word, proposal in sorted(proposals, key=itemgetter(0)):
        truth = {problem.label_names[label] for label in problem.labels[word]}
        right = [label in truth for label in proposal.labels]
        hits = sum(right)
        per_word.append(
            (hits / max(len(right), 1), hits / len(truth), 2 * hits / (len(right) + len(truth)))
        )
        per_label += zip(proposal.scores, right, strict=True)
    per_label.sort(key=itemgetter(0), reverse=True)
    top = [right for _, right in per_label[: (len(per_label) + 9) // 10]]
    precision, recall, f1 = map(_mean, zip(*per_word, strict=True))
    inexact = sum(not proposal.exact for _, proposal in proposals)
    nowhere = _mean([bool(proposal.labels) for _, proposal in strays]) if strays else None
    firsts = [proposal.scores[0] for _, proposal in unknown if proposal.scores]
    k = settings.k if settings.method == "knn" else None
    figures = precision, recall, f1, _mean(top), len(proposals), inexact
    return Evaluation(settings.method, k, *figures, nowhere, _mean(firsts) if firsts else None)


def _mean(values: Sequence[float]) -> float:
    return round(fsum(values) / max(len(values), 1), 4)
