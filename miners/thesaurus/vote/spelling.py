"""A word's own letters as cues: 鳥 ends the names of many birds, and -ness those of qualities."""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from orepipe.miners.core.transactions import Transactions
from orepipe.miners.thesaurus.matrix import Matrix
from orepipe.miners.thesaurus.sparse import transposed

_LENGTHS = range(1, 9)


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
    cues = Matrix(sets.rows, array("d", [1]) * len(sets.rows.values), len(sets.names))
    return Spelling(pattern, sets.names, cues, transposed(cues))
