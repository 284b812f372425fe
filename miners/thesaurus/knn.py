"""The baseline of Ikeda et al. (2013): all the labels of the k nearest words by Jaccard."""

from collections import defaultdict
from collections.abc import Sequence

from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.neighbours import neighbours
from orepipe.miners.thesaurus.problem import (
    SCORE_DIGITS,
    Batches,
    Problem,
    Proposal,
    Words,
    target_tasks,
)
from orepipe.miners.thesaurus.settings import Settings

_Job = tuple[Words, Sequence[Problem], list[Matrix], int | None]


def propose(
    words: Words, problems: Sequence[Problem], settings: Settings, runner: Runner
) -> Batches:
    targets = (problem.targets for problem in problems)
    found = neighbours(
        words.features, words.holders, problems, targets, runner, k=settings.k, jaccard=True
    )
    job = words, problems, found, settings.explain
    return runner.map(_propose_some, job, target_tasks(problems), holds_gil=True)


def _propose_some(job: _Job, task: tuple[int, Sequence[int]]) -> tuple[int, list[Proposal]]:
    words, problems, found, explain = job
    index, targets = task
    return index, [
        _unite(words, problems[index], word, found[index].entries(word), explain)
        for word in targets
    ]


def _unite(
    words: Words, problem: Problem, word: int, near: list[tuple[int, float]], explain: int | None
) -> Proposal:
    """A label's score is the mean over the neighbours of their similarity, or 0 if they lack it."""
    scores: dict[int, float] = defaultdict(float)
    for neighbour, similarity in near:
        for label in problem.labels[neighbour]:
            scores[label] += similarity / len(near)
    labels = sorted(scores, key=lambda label: (-scores[label], label))
    shown = [neighbour for neighbour, _ in near[:explain]]
    return Proposal(
        words.ids[word],
        [problem.label_names[label] for label in labels],
        [round(scores[label], SCORE_DIGITS) for label in labels],
        [words.ids[neighbour] for neighbour in shown],
        words.shared_features(word, shown)[:explain],
    )
