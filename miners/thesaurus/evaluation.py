"""Cross-validation: hide the labels of each fold of known words in turn, and try to find them."""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum
from operator import itemgetter
from typing import NamedTuple

from orepipe.miners.thesaurus.problem import Problem, Proposal


class Evaluation(NamedTuple):
    """Precision, recall and F1 are taken per word, then averaged. A word with no labels scores 0.

    `top_tenth` is the precision of the tenth of all proposed labels that score highest.
    """

    method: str
    k: int | None
    precision: float
    recall: float
    f1: float
    top_tenth: float
    words: int
    inexact: int


def folds_of(ids: Sequence[str], problem: Problem, count: int) -> list[Problem]:
    """A word's fold is its number, from 1, modulo `count`. Sets with one id follow the first."""
    numbers: dict[str, int] = {}
    folds: dict[int, list[int]] = {}
    for word in problem.known:
        folds.setdefault(numbers.setdefault(ids[word], word + 1) % count, []).append(word)
    return [problem.hiding(words) for words in folds.values()]


def measure(
    method: str, k: int | None, problem: Problem, proposals: Sequence[tuple[int, Proposal]]
) -> Evaluation:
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
    return Evaluation(method, k, precision, recall, f1, _mean(top), len(proposals), inexact)


def _mean(values: Sequence[float]) -> float:
    return round(fsum(values) / max(len(values), 1), 4)
