# cython: language_level=3, infer_types=True
"""Counts runs of symbols (grams), and lists them by the words that they hold.

The grams form a trie: each is an earlier gram plus one symbol, and gram 0 is the empty one. So
memory follows the distinct grams, and their numbers depend only on the order of the text. A context
is a gram with one place left blank. Symbol 0 ends a run of input, and is the blank of a context.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import reverse, sort
from cython.cimports.libcpp.utility import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array
from cython.cimports.orepipe.miners.core.hashing import Key, KeyTable

from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.ragged import Ragged

MAX_GRAMS = 1 << 30

# The blank is counted back from the gram's last symbol.
Context: Any = cython.struct(gram=cython.int, blank=cython.int)


@cython.final
@cython.cclass
class GramCounts:
    """
    >>> from array import array
    >>> grams = GramCounts()
    >>> grams.add_windows(array("i", [1, 2, 1, 2, 0]), 2)
    >>> list(grams.list_by_word(array("i", [-1, 0, -1]), 1, 1))
    [0, 2]
    >>> contexts, counts = grams.listed(0, 2)
    >>> list(contexts), list(counts)
    ([[0, 2], [2, 0]], [2, 1])
    """

    grams: KeyTable  # a key is the number of a gram's prefix, and then its last symbol
    counts: vector[cython.longlong]
    order: vector[cython.int]
    contexts: vector[Context]

    def __init__(self) -> None:
        self.grams = KeyTable()
        self.extended(0, 0)

    def add_windows(self, stream: Any, longest: cython.int) -> None:
        """Count every gram of up to `longest` symbols that lies within a run."""
        symbols: cython.p_int = ints(stream)
        size: cython.Py_ssize_t = self.checked(len(stream), longest)
        # ending[n] is the gram of n symbols that ends just before `at`, for n up to `reach`.
        ending = cython.declare(vector[cython.int])
        ending.resize(longest + 1)
        reach: cython.int = 0
        with cython.nogil:
            for at in range(size):
                reach = min(reach + 1, longest) if symbols[at] else 0
                for length in range(reach, 0, -1):
                    gram = self.extended(ending[length - 1], symbols[at])
                    self.counts[gram] += 1
                    ending[length] = gram

    def add_runs(self, stream: Any) -> None:
        """Count each run as one gram."""
        symbols: cython.p_int = ints(stream)
        size: cython.Py_ssize_t = self.checked(len(stream), 1)
        gram: cython.int = 0
        with cython.nogil:
            for at in range(size):
                if symbols[at]:
                    gram = self.extended(gram, symbols[at])
                else:
                    self.counts[gram] += 1
                    gram = 0

    def occurrences(self, symbols: cython.int) -> Any:
        """How often each symbol was counted on its own."""
        counts = cython.declare(vector[cython.longlong])
        counts.resize(symbols)
        for gram in range(self.counts.size()):
            if self.prefix(gram) == 0:
                counts[self.symbol(gram)] = self.counts[gram]
        return long_array(counts)

    def list_by_word(self, word_of: Any, words: cython.int, least: cython.longlong) -> Any:
        """List the contexts seen `least` times, and return where each word's begin and end.

        `word_of[symbol]` is a word's number, or -1. A word's commonest contexts come first.
        Nothing can be added after this.
        """
        rows: cython.p_int = ints(word_of)
        offsets = cython.declare(vector[cython.longlong])
        with cython.nogil:
            self.grams.slots.clear()
            self.grams.slots.shrink_to_fit()
            self.commonest_first(least)
            offsets.resize(words + 2)
            self.count_contexts(rows, offsets.data() + 2)
            for word in range(words):
                offsets[word + 2] += offsets[word + 1]
            self.contexts.resize(offsets.back())
            self.place_contexts(rows, offsets.data() + 1)
            offsets.pop_back()
        return long_array(offsets)

    def listed(self, start: cython.size_t, stop: cython.size_t) -> tuple[Ragged, Any]:
        """The symbols and the counts of a stretch of the listed contexts."""
        symbols = cython.declare(vector[cython.int])
        offsets = cython.declare(vector[cython.longlong])
        counts = cython.declare(vector[cython.longlong])
        with cython.nogil:
            offsets.push_back(0)
            for at in range(start, stop):
                context = self.contexts[at]
                gram = context.gram
                while gram:
                    symbols.push_back(self.symbol(gram))
                    gram = self.prefix(gram)
                symbols[offsets.back() + context.blank] = 0
                reverse(symbols.begin() + offsets.back(), symbols.end())
                offsets.push_back(symbols.size())
                counts.push_back(self.counts[context.gram])
        return Ragged(int_array(symbols), long_array(offsets)), long_array(counts)

    @cython.cfunc
    def checked(self, size: cython.Py_ssize_t, longest: cython.int) -> cython.Py_ssize_t:
        if self.counts.size() + size * longest > MAX_GRAMS:
            raise LimitError(f"more than {MAX_GRAMS:,} different n-grams", "lower --ngram")
        return size

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def extended(self, prefix: cython.int, symbol: cython.int) -> cython.int:
        gram: cython.size_t = self.grams.add(cython.cast(Key, prefix) << 32 | symbol)
        if gram == self.counts.size():
            self.counts.push_back(0)
        return gram

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def prefix(self, gram: cython.int) -> cython.int:
        return self.grams.keys[gram] >> 32

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def symbol(self, gram: cython.int) -> cython.int:
        return cython.cast(cython.int, self.grams.keys[gram])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def commonest_first(self, least: cython.longlong) -> cython.int:
        """Put the grams that give contexts in `order`. Most were seen once, and need no sorting."""
        repeated = cython.declare(vector[pair[cython.longlong, cython.int]])
        ranked = cython.declare(pair[cython.longlong, cython.int])
        for gram in range(self.counts.size()):
            if self.prefix(gram) and self.counts[gram] >= max(least, 2):
                ranked.first, ranked.second = -self.counts[gram], gram
                repeated.push_back(ranked)
        sort(repeated.begin(), repeated.end())
        for ranked in repeated:
            self.order.push_back(ranked.second)
        for gram in range(self.counts.size() if least == 1 else 0):
            if self.prefix(gram) and self.counts[gram] == 1:
                self.order.push_back(gram)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def count_contexts(self, rows: cython.p_int, sizes: cython.p_longlong) -> cython.void:
        for gram in self.order:
            while gram:
                if (row := rows[self.symbol(gram)]) >= 0:
                    sizes[row] += 1
                gram = self.prefix(gram)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def place_contexts(self, rows: cython.p_int, free: cython.p_longlong) -> cython.void:
        blank: cython.int
        for whole in self.order:
            gram, blank = whole, 0
            while gram:
                if (row := rows[self.symbol(gram)]) >= 0:
                    self.contexts[free[row]] = Context(whole, blank)
                    free[row] += 1
                gram, blank = self.prefix(gram), blank + 1
