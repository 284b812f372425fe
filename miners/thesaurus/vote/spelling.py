"""A word's own letters as cues: 鳥 ends the names of many birds, and -ness those of qualities."""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

from orepipe.miners.core.transactions import Transactions
from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.sparse import transposed

_LENGTHS = range(1, 9)
# Words share fewer letters of an alphabet than this mostly by chance. See `weights.py` for tuning.
TELLING_LETTERS = 3


class Spelling(NamedTuple):
    """One kind of cue. `pattern` shows where in the word a cue's letters stand."""

    pattern: str
    letters: Sequence[str]
    cues: Matrix
    holders: Matrix

    def shown(self, cue: int) -> str:
        return self.pattern.format(self.letters[cue])


def spellings(words: Sequence[str]) -> list[Spelling]:
    """Endings, beginnings and single characters."""
    return [
        _spelling("…{}", ([word[-n:] for n in _LENGTHS[: len(word)]] for word in words)),
        _spelling("{}…", ([word[:n] for n in _LENGTHS[: len(word)]] for word in words)),
        _spelling("…{}…", words),
    ]


def _spelling(pattern: str, parts: Iterable[Iterable[str]]) -> Spelling:
    sets = Transactions.from_sets(parts)
    weights = list(map(_weight, sets.names))
    cues = Matrix(sets.rows, array("d", map(weights.__getitem__, sets.rows.values)), len(weights))
    return Spelling(pattern, sets.names, cues, transposed(cues))


def _weight(letters: str) -> float:
    """A Chinese, Japanese or Korean character is a whole syllable or word, and tells by itself.

    >>> [round(_weight(each), 2) for each in ("8", "ly", "ism", "鳥")]
    [0.11, 0.44, 1, 1]
    """
    if len(letters) >= TELLING_LETTERS or "W" in map(east_asian_width, letters):
        return 1
    return (len(letters) / TELLING_LETTERS) ** 2
