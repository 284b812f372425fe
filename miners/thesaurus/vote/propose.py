"""Labels by weighted votes, with the weights learned from the thesaurus itself.

Five channels vote: the attribute concepts of the word's features, its nearest neighbours by
cosine, and its endings, beginnings and characters. Each known word is treated as if it were
unknown, and a logistic regression on these examples turns votes into the chance that a label is
right.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from orepipe.miners.core import logistic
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
from orepipe.miners.thesaurus.sparse import association, transposed
from orepipe.miners.thesaurus.vote.candidate_features import (
    CandidateFeatures,
    best_labels,
    candidate_features,
)
from orepipe.miners.thesaurus.vote.channel import Channel, Profiles
from orepipe.miners.thesaurus.vote.profiles import label_masses, profiles_of, reasons
from orepipe.miners.thesaurus.vote.spelling import Spelling, spellings

NEIGHBOURS = 40
# A feature leads to at most this many words, which keeps the time linear in their number.
WORDS_PER_FEATURE = 1000
TRAINING_WORDS = 4000
FEATURE_SMOOTHING = 3
SPELLING_SMOOTHING = 1
DEFAULT_EXPLAIN = 5
# A spelling that adds less than this to the log-odds is shown only if there is no other reason.
TELLING_SPELLING = 1

# One entry per candidate feature. Until the known words show otherwise, a label is as likely as
# the features' and the neighbours' votes make it, and spelling means nothing. More votes
# never count against a label, whatever a small or odd thesaurus suggests.
_PRIOR = np.array([-5, 0, 0, *[1.5, 2.5, 0] * 2, *[0, 0, 0] * 3], dtype=float)
_FLOORS = np.array([*[-np.inf] * 3, *[0, 0.1, -np.inf] * 2, *[0, 0, -np.inf] * 3])


@dataclass(frozen=True)
class _Cues:
    """The work that all thesauri share."""

    features: Matrix
    holders: Matrix
    spellings: list[Spelling]


@dataclass(frozen=True)
class _Model:
    masses: Matrix
    channels: list[Channel]
    weights: logistic.Floats

    @property
    def trust(self) -> list[float]:
        """For each channel, what a unanimous vote adds to the log-odds."""
        return self.weights[3:].reshape(-1, 3)[:, :2].sum(axis=1).tolist()


_Reasons = tuple[Matrix, Ragged]
_Job = tuple[Words, _Cues, Sequence[Problem], list[_Model], int]


def propose(
    words: Words, problems: Sequence[Problem], settings: Settings, runner: Runner
) -> Batches:
    features = association(words.features)
    cues = _Cues(features, transposed(features), spellings(words.ids))
    samples = _training_samples(words, problems)
    wanted = ([*each.targets, *sample] for each, sample in zip(problems, samples, strict=True))
    found = neighbours(
        features, cues.holders, problems, wanted, runner, k=NEIGHBOURS, longest=WORDS_PER_FEATURE
    )
    models = list(runner.map(_train, cues, zip(problems, found, samples, strict=True)))
    explain = DEFAULT_EXPLAIN if settings.explain is None else settings.explain
    job = words, cues, problems, models, explain
    return runner.map(_propose_some, job, target_tasks(problems))


def _training_samples(words: Words, problems: Sequence[Problem]) -> list[list[int]]:
    """Known words from all over the input, and as far as can be the same for each thesaurus.

    A word that has two sets is passed over, since each would give the other away.
    """
    sets = Counter(words.ids)
    samples = []
    for problem in problems:
        single = (word for word in problem.known if sets[words.ids[word]] == 1)
        scattered = sorted(single, key=lambda word: word * 0x9E3779B1 & 0xFFFFFFFF)
        samples.append(scattered[:TRAINING_WORDS])
    return samples


def _train(cues: _Cues, task: tuple[Problem, Matrix, list[int]]) -> _Model:
    problem, near, sample = task
    masses = label_masses(problem.labels, len(problem.label_names))
    channels = [
        Channel(cues.features, profiles_of(cues.holders, masses), FEATURE_SMOOTHING),
        _neighbour_channel(near, masses),
        *(
            Channel(spelling.cues, profiles_of(spelling.holders, masses), SPELLING_SMOOTHING)
            for spelling in cues.spellings
        ),
    ]
    described = candidate_features(channels, masses, sample)
    outcomes = np.asarray(described.candidates.weights)
    return _Model(masses, channels, logistic.fit(_inputs(described), outcomes, _PRIOR, _FLOORS))


def _neighbour_channel(near: Matrix, masses: Matrix) -> Channel:
    """A neighbour is a cue that only it holds. Its weight is its similarity to the power 1.5."""
    similarities = np.asarray(near.weights)
    weights = array("d", (similarities * np.sqrt(similarities)).tobytes())
    owners = np.repeat(np.arange(len(masses), dtype=np.intc), np.diff(masses.rows.offsets))
    profiles = Profiles(masses, array("i", owners.tobytes()), array("i", [1]) * len(masses))
    return Channel(Matrix(near.rows, weights, near.width), profiles, smoothing=0, pooled=False)


def _inputs(described: CandidateFeatures) -> logistic.Floats:
    return np.asarray(described.inputs).reshape(-1, len(_PRIOR))


def _propose_some(job: _Job, task: tuple[int, Sequence[int]]) -> tuple[int, list[Proposal]]:
    words, cues, problems, models, explain = job
    index, targets = task
    model, label_names = models[index], problems[index].label_names
    described = candidate_features(model.channels, model.masses, targets)
    chosen = best_labels(described.candidates, logistic.chances(_inputs(described), model.weights))
    why = [reasons(channel, targets, chosen, explain) for channel in model.channels if explain]
    spelt = list(zip(cues.spellings, model.trust[2:], strict=True))
    proposals = []
    for row, word in enumerate(targets):
        labels = chosen.entries(row)
        proposals.append(
            Proposal(
                words.ids[word],
                [label_names[label] for label, _ in labels],
                [round(chance, SCORE_DIGITS) for _, chance in labels],
                *(_explanation(words, word, spelt, why, row, explain) if why else ()),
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
    (features, by_feature), (near, _), *by_spelling = why
    because = [words.feature_names[feature] for feature in features.rows[row]]
    because = because or words.shared_features(word, near.rows[row])[:explain]
    telling = [
        (votes * trust, spelling.shown(cue), witnesses[row][0])
        for (spelling, trust), (found, witnesses) in zip(spelt, by_spelling, strict=True)
        for cue, votes in found.entries(row)[:1]
        if votes * trust >= TELLING_SPELLING or not because
    ]
    telling.sort(key=itemgetter(0), reverse=True)
    alike = [*near.rows[row], *map(itemgetter(2), telling), *by_feature[row]]
    return (
        list(dict.fromkeys(words.ids[other] for other in alike))[:explain],
        because,
        [shown for _, shown, _ in telling[:explain]],
    )
