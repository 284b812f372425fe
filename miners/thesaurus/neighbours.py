"""Finds the neighbours that all the thesauri of a run need, sharing the work between them."""

from collections.abc import Iterable, Sequence

from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.nearest import nearest
from orepipe.miners.thesaurus.problem import Problem, word_tasks
from orepipe.miners.thesaurus.sparse import pruned

_Job = tuple[Matrix, Matrix, list[tuple[bytes, bytes]], int, bool]


def neighbours(
    features: Matrix,
    holders: Matrix,
    problems: Sequence[Problem],
    wanted: Iterable[Iterable[int]],
    runner: Runner,
    *,
    k: int,
    jaccard: bool = False,
    longest: int = 0,
) -> list[Matrix]:
    """For each problem a row per word, which for its `wanted` words holds their k nearest known.

    With `longest`, a feature leads only to that many words: those for which it weighs most.
    """
    size = len(features)
    known_anywhere = _flags(size, (word for problem in problems for word in problem.known))
    flags = [
        (_flags(size, problem.known), _flags(size, words))
        for problem, words in zip(problems, wanted, strict=True)
    ]
    job = features, pruned(holders, longest, known_anywhere), flags, k, jaccard
    found = runner.map(_search, job, word_tasks(size))
    return [Matrix.concat(parts) for parts in zip(*found, strict=True)]


def _flags(size: int, words: Iterable[int]) -> bytes:
    flags = bytearray(size)
    for word in words:
        flags[word] = 1
    return bytes(flags)


def _search(job: _Job, words: range) -> list[Matrix]:
    features, index, flags, k, jaccard = job
    return nearest(features, index, words, flags, k, jaccard)
