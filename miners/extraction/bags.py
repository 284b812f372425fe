"""Documents as sets of words, which is all that the query learners and the topic model see."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from orepipe.miners.extraction.occurrences import Floats, Integers, numbering
from orepipe.miners.text.tokens import tokenise

Matrix = Any  # scipy.sparse.csr_array, which has no type hints


class Bags(NamedTuple):
    """A row of 0 and 1 for each document, and a column for each word, in alphabetical order."""

    matrix: Matrix
    words: list[str]
    # For each word, the share of the relevant documents with it in which it is near a record.
    nearness: Floats | float = 1

    def weighted(self) -> Matrix:
        """Rows of length 1, in which rare words weigh more."""
        frequency = self.matrix.sum(axis=0)
        matrix = self.matrix * np.log((self.matrix.shape[0] + 1) / frequency)
        lengths = np.sqrt((matrix * matrix).sum(axis=1))
        return sparse.csr_array(matrix / np.maximum(lengths, 1e-9)[:, None])


class BagMaker:
    """Tokenises each document at most once."""

    def __init__(self, text_of: Callable[[int], str]) -> None:
        self._text_of = text_of
        self._numbers = numbering()
        self._rows: dict[int, Integers] = {}

    def of(self, documents: Sequence[int]) -> Bags:
        """Only words that two of the documents share are kept."""
        rows = [self._row(document) for document in documents]
        numbers = np.concatenate(rows)
        offsets = np.cumsum([0, *map(len, rows)])
        vocabulary = list(self._numbers)
        shape = len(rows), len(vocabulary)
        matrix = sparse.csr_array((np.ones(len(numbers)), numbers, offsets), shape)
        shared = sorted(np.flatnonzero(np.bincount(numbers) > 1), key=vocabulary.__getitem__)
        return Bags(matrix[:, shared], [vocabulary[number] for number in shared])

    def _row(self, document: int) -> Integers:
        if document not in self._rows:
            words = filter(str.isalpha, dict.fromkeys(tokenise(self._text_of(document)).words))
            self._rows[document] = np.fromiter(map(self._numbers.__getitem__, words), np.int32)
        return self._rows[document]
