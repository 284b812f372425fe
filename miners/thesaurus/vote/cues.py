"""What `vote` works out about the words once, for all the thesauri of a run."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from orepipe.miners.core.logistic import Floats
from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.problem import Words
from orepipe.miners.thesaurus.sparse import association, transposed
from orepipe.miners.thesaurus.vote.dense import entries_of
from orepipe.miners.thesaurus.vote.spelling import Spelling, spellings

if TYPE_CHECKING:
    from orepipe.miners.thesaurus.vote.space import Space

# Each cue is taken to have further holders of this weight, and with no label.
COMPANY_SMOOTHING = 10


class Company(NamedTuple):
    """One kind of cue. `sizes` is what `lift.company` would give a word if all had the label."""

    cues: Matrix
    discounts: Floats
    sizes: Floats

    @classmethod
    def of(cls, cues: Matrix) -> Company:
        words, columns, weights = entries_of(cues)
        totals = np.bincount(columns, weights, cues.width)
        discounts = 1 / (totals + COMPANY_SMOOTHING)
        others = weights * (totals[columns] - weights) * discounts[columns]
        return cls(cues, discounts, np.bincount(words, others, len(cues)).astype(float))


@dataclass(frozen=True)
class Cues:
    features: Matrix
    holders: Matrix
    spellings: list[Spelling]
    companies: list[Company]
    space: Space | None

    @classmethod
    def of(cls, words: Words) -> Cues:
        features, spelt = association(words.features), spellings(words.ids)
        endings, _, characters = spelt  # beginnings add nothing to these
        kinds, space = [features, endings.cues, characters.cues], None
        if words.vectors is not None:
            from orepipe.miners.thesaurus.vote.space import Space  # SciPy is slow to import

            # Beside the vectors, the company of features and endings is only noise.
            kinds, space = [characters.cues], Space.of(words.vectors)
        return cls(features, transposed(features), spelt, list(map(Company.of, kinds)), space)
