"""Finds where the words that a thesaurus lacks belong in it.

>>> features = {"robin": ["_ sings"], "trout": ["_ swims"], "sparrow": ["_ sings", "_ hops"]}
>>> [proposal] = extend(features, {"robin": ["bird"], "trout": ["fish"]})
>>> proposal.word, proposal.labels, proposal.neighbours, proposal.because
('sparrow', ['bird'], ['robin'], ['_ sings'])
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING

from orepipe.miners.tasks import Runner
from orepipe.miners.thesaurus.settings import DEFAULT_K, DEFAULT_SEARCH_LIMIT, Settings, compared

if TYPE_CHECKING:
    from orepipe.miners.thesaurus.evaluation import Evaluation
    from orepipe.miners.thesaurus.extension import Extension
    from orepipe.miners.thesaurus.problem import Proposal

__all__ = ["Settings", "evaluate", "extend", "extend_several"]

# For each word, its features, or its features with their counts.
Features = Mapping[str, Iterable[str] | Mapping[str, float]]
# For each word, its label or labels.
Labels = Mapping[str, str | Iterable[str]]


def extend(
    features: Features,
    thesaurus: Labels,
    method: str = "vote",
    *,
    k: int = DEFAULT_K,
    min_score: float = 0,
    explain: int | None = None,
    search_limit: int = DEFAULT_SEARCH_LIMIT,
    fold: bool = False,
    jobs: int | None = None,
) -> list[Proposal]:
    """A proposal for each word of `features` that has no labels in the thesaurus, in order."""
    settings = Settings(method, k, search_limit, explain)
    thesauri = {"thesaurus": thesaurus}
    found = extend_several(features, thesauri, settings, min_score=min_score, fold=fold, jobs=jobs)
    return found["thesaurus"]


def extend_several(
    features: Features,
    thesauri: Mapping[str, Labels],
    settings: Settings | None = None,
    *,
    min_score: float = 0,
    fold: bool = False,
    jobs: int | None = None,
) -> dict[str, list[Proposal]]:
    """What `extend` gives for each named thesaurus, with the work on the features done once."""
    extension = _extension(features, thesauri, fold, jobs)
    found: dict[str, list[Proposal]] = {name: [] for name in thesauri}
    for name, proposal in extension.proposals(settings or Settings(), min_score):
        found[name].append(proposal)
    return found


def evaluate(
    features: Features,
    thesaurus: Labels,
    folds: int = 10,
    methods: Sequence[Settings] = (),
    *,
    min_score: float = 0,
    fold: bool = False,
    jobs: int | None = None,
) -> list[Evaluation]:
    """Cross-validate on the words that the thesaurus has. By default every method is tried."""
    extension = _extension(features, {"thesaurus": thesaurus}, fold, jobs)
    found = extension.evaluations(folds, methods or compared(), min_score)
    return [evaluation for _, evaluation in found]


def _extension(
    features: Features, thesauri: Mapping[str, Labels], fold: bool, jobs: int | None
) -> Extension:
    from orepipe.miners.itemsets.transactions import Transactions
    from orepipe.miners.thesaurus.extension import Extension

    counted = [
        each if isinstance(each, Mapping) else dict.fromkeys(_listed(each), 1)
        for each in features.values()
    ]
    weights = array("d", (weight for each in counted for weight in each.values()))
    if not (min(weights, default=0) >= 0 and sum(weights) < inf):
        raise ValueError("the weight of a feature must be a finite number, 0 or more")
    sets = Transactions.from_sets(counted)
    entries = {
        name: {word: _listed(labels) for word, labels in thesaurus.items()}
        for name, thesaurus in thesauri.items()
    }
    weighted = Transactions(sets.names, sets.rows, list(features), weights)
    return Extension(weighted, entries, Runner(jobs), fold)


def _listed(values: str | Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)
