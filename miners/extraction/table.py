"""The table of records at the end of a round: the paper's user table, with figure 3's documents."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import chain, takewhile

import numpy as np

from orepipe.miners.extraction.mentions import TYPE_MARK
from orepipe.miners.extraction.occurrences import (
    Floats,
    Mask,
    Occurrences,
    Place,
    best_by,
    largest_by,
)
from orepipe.miners.extraction.records import Record
from orepipe.miners.extraction.repository import Repository
from orepipe.miners.extraction.scoring import Judged

# The estimate of a relation's share errs towards the usual, so a common one has more records than
# its confidences add up to: by this many times their mean.
UNDERRATED = 3
# The least cut is this share of the seeds' mean confidence, and fades as a relation gets common.
FLOOR, FADING, HIGHEST_FLOOR = 0.55, 12, 0.3
# A handful of candidates does not show a relation to be common, so this many wrong ones join them.
PADDING = 30
# With each record rejected as a mistake, not for its topic, the cut rises towards this.
CAREFUL = 0.3
HALF_CAREFUL = 3  # mistakes, to get half way
# A document states a record if it does so with this share of the record's confidence.
STATES = 0.5
# So many symbols on either side of a name may be what a query finds its record by.
NEAR = 5
# A name that stands further from its evidence than this gets an ellipsis, not all that is between.
LONGEST_EVIDENCE = 600


def best_cutoff(confidences: Floats, of_seeds: Floats) -> float:
    """The cut with the best expected F1, if the confidences are probabilities.

    That cut is half of the best F1 (Lipton, Elkan and Naryanaswamy, 2014). The seeds are a sample
    of the right records, so their confidences estimate that F1 too. Where they are high, the long
    tail of weak pairs in a large corpus is not worth its errors.

    >>> best_cutoff(np.array([0.9, 0.1, 0.4, 0.4]), np.array([0.9]))
    0.4
    >>> [best_cutoff(np.array([0.9] + [0.1] * 500), np.array([s])) > 0.1 for s in (0.2, 0.9)]
    [False, True]
    """
    if not len(confidences):
        return 1
    ranked = np.sort(confidences)[::-1]
    share = ranked.sum() / (len(ranked) + PADDING)
    wanted = ranked.sum() * (1 + UNDERRATED * share)
    expected = ranked.cumsum() / (np.arange(1, len(ranked) + 1) + wanted)
    floor = FLOOR * of_seeds.mean() / (1 + FADING * share) if len(of_seeds) else 0
    return float(max(ranked[expected.argmax()], min(floor, HIGHEST_FLOOR)))


class Table:
    """With no `cutoff`, the best one is chosen. Records are known by their numbers in `found`."""

    def __init__(
        self,
        found: Occurrences,
        confidences: Floats,
        judged: Judged,
        seeds: Mask,
        cutoff: float | Fraction | None,
        mistakes: int = 0,
    ) -> None:
        self._found = found
        self._best = best = best_by(found.records, confidences)
        self._right, self._wrong = judged.right[best], judged.wrong[best]
        open_ = ~self._right & ~self._wrong
        self._confidences = np.where(self._right, 1, confidences[best].round(3).clip(max=0.999))
        if cutoff is None:
            # Accepted records count, or each answer would lower the cut for the others.
            new = ~self._wrong & ~seeds[best]
            cutoff = best_cutoff(self._confidences[new], confidences[best[seeds[best]]])
            cutoff = max(cutoff, CAREFUL * mistakes / (mistakes + HALF_CAREFUL))
        self._believed = open_ & (self._confidences >= float(cutoff)) & (self._confidences > 0)
        self._written = self._believed | (self._right & ~seeds[best])

        stating = confidences >= STATES * confidences[best][found.records]
        self._stating = stating = stating & self.covers()
        self._documents: defaultdict[int, list[int]] = defaultdict(list)
        for both in np.unique(found.records[stating] << 32 | found.documents[stating]).tolist():
            self._documents[both >> 32].append(both & 0xFFFFFFFF)

    def __len__(self) -> int:
        return int(self._written.sum())

    def covers(self) -> Mask:
        """The occurrences of the records that are believed or have been judged."""
        return (self._believed | self._right | self._wrong)[self._found.records]

    def verdicts(self) -> dict[int, list[bool | None]]:
        """For each document with records, what the user has said of them."""
        verdicts = defaultdict(list)
        for record, documents in self._documents.items():
            for document in documents:
                verdicts[document].append(
                    None if self._believed[record] else bool(self._right[record])
                )
        return verdicts

    def surroundings(self) -> dict[int, set[str]]:
        """For each document with records, the words and one-word names near their names."""
        found, near = self._found, defaultdict[int, set[str]](set)
        for mention in found.mentions[found.pairs[self._stating].ravel()].tolist():
            place = Place(*mention)
            for step in (-1, 1):
                symbols = found.symbols[place.position :: step][: NEAR + 1].tolist()
                words = map(found.vocabulary.__getitem__, takewhile(bool, symbols))
                near[place.document].update(word.rpartition(TYPE_MARK)[2] for word in words)
        return near

    def records(self, index: Repository) -> list[Record]:
        """Best first, without seeds and rejected records."""
        records = self._spelt(np.flatnonzero(self._written).tolist(), index)
        return sorted(records, key=lambda each: (-each.confidence, -len(each.docs), each.record))

    def questions(self, index: Repository) -> Iterable[Record]:
        """The records that nobody has judged, those in most documents first, then the newest."""
        numbers = np.flatnonzero(self._believed).tolist()
        latest = largest_by(self._found.records, np.arange(len(self._found), dtype=float))
        numbers.sort(key=lambda n: (-len(self._documents[n]), -latest[n]))
        return self._spelt(numbers, index)

    def _spelt(self, numbers: list[int], index: Repository) -> Iterable[Record]:
        found, stored = self._found, lru_cache(maxsize=64)(index.stored)
        for number in numbers:
            left, right = found.mentions[found.pairs[self._best[number]]].tolist()
            left, right = Place(*left), Place(*right)
            yield Record(
                (found.spellings[left.name], found.spellings[right.name]),
                float(self._confidences[number]),
                list(dict.fromkeys(chain.from_iterable(map(index.ids, self._documents[number])))),
                _evidence(stored(left.document).text, left, right),
            )


def _evidence(text: str, left: Place, right: Place) -> str:
    """The sentence, from as far back as it takes to show both names in full."""
    spans = sorted({(left.start, left.end), *((p.named_start, p.named_end) for p in (left, right))})
    if left.end - spans[0][0] <= LONGEST_EVIDENCE:
        return text[spans[0][0] : left.end]
    return " … ".join(text[start:end] for start, end in spans)
