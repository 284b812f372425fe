"""Labels by weighted votes, with the weights learned from the thesaurus itself.

`label_model.py` chooses a word's labels as if it belonged in the thesaurus. `belonging.py` then
lowers their scores by the chance that it does not.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from orepipe.miners.core.ragged import Ragged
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
from orepipe.miners.thesaurus.vote.belonging import Belonging, Examples, Thesaurus
from orepipe.miners.thesaurus.vote.cues import Cues
from orepipe.miners.thesaurus.vote.label_model import LabelModel
from orepipe.miners.thesaurus.vote.profiles import label_masses, reasons
from orepipe.miners.thesaurus.vote.spelling import Spelling
from orepipe.miners.thesaurus.vote.weights import CONTEXTS, WITH_VECTORS

NEIGHBOURS = 40
# A feature leads to at most this many words, which keeps the time linear in their number.
WORDS_PER_FEATURE = 1000
TRAINING_WORDS = 4000
# The model of belonging has fewer weights, and learns from at most so many words of each kind. A
# smaller thesaurus has few look-alikes among the unknown words, so it takes more of those.
POSITIVE_WORDS = 500
UNLABELLED_WORDS = 3000
DEFAULT_EXPLAIN = 5
# A spelling that adds less than this to the log-odds is shown only if there is no other reason.
TELLING_SPELLING = 0.6


class Training(NamedTuple):
    """A thesaurus, with samples of its known and unknown words and all their neighbours."""

    problem: Problem
    known: list[int]
    unknown: list[int]
    near: Matrix

    def run(self, cues: Cues) -> tuple[LabelModel, Examples]:
        masses = label_masses(self.problem.labels, len(self.problem.label_names))
        model = LabelModel.train(
            cues, masses, self.near, self.known, _wanted(self.problem, self.known, self.unknown)
        )
        thesaurus = Thesaurus(cues, masses)
        samples = self.known[:POSITIVE_WORDS], self.unknown
        pairs = (thesaurus.pairs(cues, each, model.labels(each)) for each in samples)
        return model, Examples(thesaurus, *pairs)


_Reasons = tuple[Matrix, Ragged]
_Job = tuple[Words, Cues, Sequence[Problem], list[tuple[LabelModel, Belonging]], int]


def propose(
    words: Words, problems: Sequence[Problem], settings: Settings, runner: Runner
) -> Batches:
    cues = Cues.of(words)
    models = list(runner.map(_train, cues, trainings(words, cues, problems, runner)))
    explain = DEFAULT_EXPLAIN if settings.explain is None else settings.explain
    job = words, cues, problems, models, explain
    return runner.map(_propose_some, job, target_tasks(problems))


def trainings(
    words: Words, cues: Cues, problems: Sequence[Problem], runner: Runner
) -> list[Training]:
    """A known word that has two sets is passed over, since each would give the other away."""
    sets = Counter(words.ids)
    known = [
        _sample((word for word in each.known if sets[words.ids[word]] == 1), TRAINING_WORDS)
        for each in problems
    ]
    unknown = [
        _sample(
            each.unknown, UNLABELLED_WORDS if len(each.known) < POSITIVE_WORDS else POSITIVE_WORDS
        )
        for each in problems
    ]
    wanted = map(_wanted, problems, known, unknown)
    found = neighbours(
        cues.features,
        cues.holders,
        problems,
        wanted,
        runner,
        k=NEIGHBOURS,
        longest=WORDS_PER_FEATURE,
    )
    return list(map(Training, problems, known, unknown, found))


def _wanted(problem: Problem, known: list[int], unknown: list[int]) -> list[int]:
    return [*problem.targets, *known, *unknown]


def _sample(words: Iterable[int], size: int) -> list[int]:
    """Words from all over the input, and as far as can be the same for each thesaurus."""
    return sorted(words, key=lambda word: word * 0x9E3779B1 & 0xFFFFFFFF)[:size]


def _train(cues: Cues, training: Training) -> tuple[LabelModel, Belonging]:
    model, examples = training.run(cues)
    return model, Belonging.train(examples, WITH_VECTORS if cues.space else CONTEXTS)


def _propose_some(job: _Job, task: tuple[int, Sequence[int]]) -> tuple[int, list[Proposal]]:
    words, cues, problems, models, explain = job
    index, targets = task
    (model, belonging), label_names = models[index], problems[index].label_names
    chosen = belonging.rescored(cues, targets, model.labels(targets))
    why = [reasons(channel, targets, chosen, explain) for channel in model.channels if explain]
    spelt = list(zip(cues.spellings, model.trust[2:], strict=False))
    proposals = []
    for row, word in enumerate(targets):
        labels = chosen.entries(row)
        proposals.append(
            Proposal(
                words.ids[word],
                [label_names[label] for label, _ in labels],
                [round(chance, SCORE_DIGITS) for _, chance in labels],
                *(_explanation(words, word, spelt, why, row, explain) if why and labels else ()),
            )
        )
    return index, proposals


def _explanation(
    words: Words,
    word: int,
    spelt: list[tuple[Spelling, float]],
    why: list[_Reasons],
    row: int,
    explain: int,
) -> tuple[list[str], list[str], list[str]]:
    """Neighbours, features and spellings. Witnesses of the cues make up for missing neighbours."""
    (features, by_feature), (near, _), *others = why
    by_spelling, by_vector = others[: len(spelt)], others[len(spelt) :][:1]
    because = [words.feature_names[feature] for feature in features.rows[row]]
    because = because or words.shared_features(word, near.rows[row])[:explain]
    telling = [
        (votes * trust, spelling.shown(cue), witnesses[row][0])
        for (spelling, trust), (found, witnesses) in zip(spelt, by_spelling, strict=True)
        for cue, votes in found.entries(row)[:1]
        if votes * trust >= TELLING_SPELLING or not because
    ]
    telling.sort(key=itemgetter(0), reverse=True)
    closest = [other for found, _ in by_vector for other in found.rows[row]]
    alike = [*closest, *near.rows[row], *map(itemgetter(2), telling), *by_feature[row]]
    return (
        list(dict.fromkeys(words.ids[other] for other in alike))[:explain],
        because,
        [shown for _, shown, _ in telling[:explain]],
    )
