"""Counts the contexts of every word in a corpus.

Words with like contexts have like meanings: Z. Harris, "Distributional Structure" (1954).
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from orepipe.miners.ragged import Ragged
from orepipe.miners.renumber import renumbered
from orepipe.miners.tasks import Runner
from orepipe.miners.text import function_words, spacy_models
from orepipe.miners.text.document import BATCH_CHARACTERS, Document, batches
from orepipe.miners.text.features.grams import GramCounts
from orepipe.miners.text.features.streams import Recipe, final_name, stream_of

BLANK = "_"
CONTEXTS_AT_ONCE = 1 << 16


class WordBatch(NamedTuple):
    """Word `i` has the contexts from `offsets[i]` up to `offsets[i + 1]`, and one at least."""

    words: list[str]
    offsets: list[int]
    contexts: Ragged
    counts: array[int]

    def spelt(self, names: list[str]) -> Iterator[tuple[str, dict[str, int]]]:
        symbols = list(map(names.__getitem__, self.contexts.values))
        contexts = [" ".join(symbols[start:end]) for start, end in pairwise(self.contexts.offsets)]
        for word, (start, end) in zip(self.words, pairwise(self.offsets), strict=True):
            yield word, dict(zip(contexts[start:end], self.counts[start:end], strict=True))


class ContextCounts:
    """Reads the documents at once. A context is a row of indexes into `names`."""

    def __init__(self, documents: Iterable[Document], recipe: Recipe, runner: Runner) -> None:
        self._grams = GramCounts()
        self._terms = recipe.terms
        self._symbol_of_name = {BLANK: 0}
        self._symbol_of_word = {"": 0}
        if recipe.model:
            spacy_models.pipeline(recipe.model, "parser")
        size = spacy_models.BATCH_CHARACTERS if recipe.model else BATCH_CHARACTERS
        for local, words in runner.map(stream_of, recipe, batches(documents, size), holds_gil=True):
            symbols = renumbered(local, self._symbols(words))
            if recipe.model:
                self._grams.add_runs(symbols)
            else:
                self._grams.add_windows(symbols, recipe.ngram)
        self.names = list(self._symbol_of_name)

    def by_word(
        self, min_count: int = 1, min_feature_count: int = 1, content_words: bool = False
    ) -> Iterator[WordBatch]:
        """The words in code-point order, each with its commonest contexts first."""
        counts = self._grams.occurrences(len(self.names))
        left_out = function_words.ENGLISH | function_words.JAPANESE if content_words else set()
        words = sorted(
            name
            for name, count in zip(self.names, counts, strict=True)
            if count >= min_count and _is_word(name) and name not in left_out
        )
        word_of = array("i", [-1]) * len(self.names)
        for number, word in enumerate(words):
            word_of[self._symbol_of_name[word]] = number
        offsets = self._grams.list_by_word(word_of, len(words), min_feature_count)
        first = 0
        while first < len(words):
            start = offsets[first]
            last = min(bisect_right(offsets, start + CONTEXTS_AT_ONCE), len(words))
            kept = [word for word in range(first, last) if offsets[word] < offsets[word + 1]]
            yield WordBatch(
                [words[word] for word in kept],
                [0, *(offsets[word + 1] - start for word in kept)],
                *self._grams.listed(start, offsets[last]),
            )
            first = last

    def _symbols(self, words: list[str]) -> array[int]:
        of_word, of_name = self._symbol_of_word, self._symbol_of_name
        for word in words:
            if word not in of_word:
                of_word[word] = of_name.setdefault(final_name(word, self._terms), len(of_name))
        return array("i", map(of_word.__getitem__, words))


def _is_word(name: str) -> bool:
    """Punctuation, numbers and relations are contexts only."""
    return any(map(str.isalpha, name)) and not name.startswith("<") and name != "'s"
