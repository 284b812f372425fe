"""Counts the contexts of every word in a corpus.

Words with like contexts have like meanings: Z. Harris, "Distributional Structure" (1954).
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.renumber import renumbered
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.text import function_words, spacy_models
from orepipe.miners.text.document import BATCH_CHARACTERS, Document, batches
from orepipe.miners.text.features.grams import GramCounts
from orepipe.miners.text.features.streams import Recipe, final_name, stream_of
from orepipe.miners.text.features.terms import Terms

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


class _Symbols(dict[str, int]):
    """Numbers tokens at first sight. Those that are written alike, as numbers are, share one."""

    def __init__(self, terms: Terms) -> None:
        super().__init__({"": 0})
        self.of_name = {BLANK: 0}
        self._terms = terms

    def __missing__(self, token: str) -> int:
        self[token] = self.of_name.setdefault(final_name(token, self._terms), len(self.of_name))
        return self[token]


class ContextCounts:
    """Reads the documents at once. A context is a row of indexes into `names`."""

    def __init__(self, documents: Iterable[Document], recipe: Recipe, runner: Runner) -> None:
        self._grams = GramCounts()
        if recipe.model:
            spacy_models.pipeline(recipe.model, "parser")
        if recipe.phrases:
            from orepipe.miners.text.features.phrases import find_phrases

            documents = list(documents)
            found = find_phrases(documents, recipe.lemma, runner)
            recipe = replace(recipe, terms=recipe.terms.including(found))
        symbols = _Symbols(recipe.terms)
        size = spacy_models.BATCH_CHARACTERS if recipe.model else BATCH_CHARACTERS
        for local, words in runner.map(stream_of, recipe, batches(documents, size), holds_gil=True):
            stream = renumbered(local, array("i", map(symbols.__getitem__, words)))
            if recipe.model:
                self._grams.add_runs(stream)
            else:
                self._grams.add_windows(stream, recipe.ngram)
        self.names = list(symbols.of_name)

    def by_word(
        self, min_count: int = 1, min_feature_count: int = 1, content_words: bool = False
    ) -> Iterator[WordBatch]:
        """The words in code-point order, each with its commonest contexts first."""
        counts = self._grams.occurrences(len(self.names))
        left_out = function_words.FUNCTION_WORDS if content_words else set()
        symbols = [
            symbol
            for symbol, name in enumerate(self.names)
            if counts[symbol] >= min_count and _is_word(name) and name not in left_out
        ]
        symbols.sort(key=self.names.__getitem__)
        words = [self.names[symbol] for symbol in symbols]
        word_of = array("i", [-1]) * len(self.names)
        for number, symbol in enumerate(symbols):
            word_of[symbol] = number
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


def _is_word(name: str) -> bool:
    """Punctuation, numbers and relations are contexts only."""
    return any(map(str.isalpha, name)) and not name.startswith("<") and name != "'s"
