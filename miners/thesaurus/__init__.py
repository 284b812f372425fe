"""Finds where the words that a thesaurus lacks belong in it.

>>> features = {"robin": ["_ sings"], "trout": ["_ swims"], "sparrow": ["_ sings", "_ hops"]}
>>> [proposal] = extend(features, {"robin": ["bird"], "trout": ["fish"]})
>>> proposal.word, proposal.labels, proposal.neighbours, proposal.because
('sparrow', ['bird'], ['robin'], ['_ sings'])
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.parallel.tasks import Runner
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
# Whether to use a pretrained model, or else its name or folder.
Vectors = bool | str | os.PathLike[str]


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
    vectors: Vectors = False,
    jobs: int | None = None,
) -> list[Proposal]:
    """A proposal for each word of `features` that has no labels in the thesaurus, in order."""
    settings = Settings(method, k, search_limit, explain)
    thesauri = {"thesaurus": thesaurus}
    found = extend_several(
        features, thesauri, settings, min_score=min_score, fold=fold, vectors=vectors, jobs=jobs
    )
    return found["thesaurus"]


def extend_several(
    features: Features,
    thesauri: Mapping[str, Labels],
    settings: Settings | None = None,
    *,
    min_score: float = 0,
    fold: bool = False,
    vectors: Vectors = False,
    jobs: int | None = None,
) -> dict[str, list[Proposal]]:
    """What `extend` gives for each named thesaurus, with the work on the features done once."""
    settings = Settings() if settings is None else checks.instance(settings, "settings", Settings)
    least = float(checks.SHARE(min_score, "min_score"))
    thesauri = checks.mapping(thesauri, "thesauri", "names to thesauri")
    extension = _extension(features, thesauri, fold, _model(vectors, [settings]), jobs)
    found: dict[str, list[Proposal]] = {name: [] for name in thesauri}
    for name, proposal in extension.proposals(settings, least):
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
    vectors: Vectors = False,
    jobs: int | None = None,
) -> list[Evaluation]:
    """Cross-validate on the words that the thesaurus has. By default every method is tried."""
    folds, least = checks.FOLDS(folds, "folds"), float(checks.SHARE(min_score, "min_score"))
    methods = list(checks.instances(methods or (), "methods", Settings)) or compared()
    extension = _extension(features, {"thesaurus": thesaurus}, fold, _model(vectors, methods), jobs)
    return [evaluation for _, evaluation in extension.evaluations(folds, methods, least)]


def _extension(
    features: Features,
    thesauri: Mapping[str, Labels],
    fold: bool,
    model: str | None,
    jobs: int | None,
) -> Extension:
    from orepipe.miners.core.rows import with_weights
    from orepipe.miners.thesaurus.extension import Extension

    checks.flags(fold=fold)
    runner, words = Runner(jobs), with_weights(features, "features")
    entries = {name: _entries(thesaurus, name) for name, thesaurus in thesauri.items()}
    extension = Extension(words, entries, runner, fold)
    for hint in extension.hints():
        warnings.warn(hint, stacklevel=3)
    if model is not None:
        extension.add_vectors(model)
    return extension


def _model(vectors: Vectors, methods: Sequence[Settings]) -> str | None:
    """None is no model, and "" the default one."""
    if isinstance(vectors, str | os.PathLike):
        model = os.fspath(vectors)
    elif checks.flag(vectors, "vectors"):
        model = ""
    else:
        return None
    if all(each.method != "vote" for each in methods):
        raise ArgumentError("`vectors` are for the `method` vote")
    return model


def _entries(thesaurus: Labels, name: str) -> dict[str, list[str]]:
    entries: dict[str, list[str]] = {}
    for word, labels in checks.mapping(thesaurus, name, "words to their labels").items():
        known = entries.setdefault(checks.text(word, name), [])
        known += checks.texts(labels, f"{name}[{word!r}]")
    return entries
