# cython: language_level=3
"""The context as one word sees it: its own features, and the words that share any of them.

The concepts that hold the word are exactly the concepts of this smaller context. It does not
depend on the thesaurus, so it is built once for all of them.

`features` and `words` give the outside number of each local one. Features are numbered rarest
first and words as they are met, so feature f's holders lie within the first `reach[f]` blocks of
its column, `bits[f × blocks:]`. `row_features[row_starts[w]:row_starts[w + 1]]` is word w's row.
"""

from typing import Any

import cython
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.thesaurus.sparse import view_of

from orepipe.miners.thesaurus.matrix import Matrix

# 256 MiB of columns. Past it a word's commonest features are left out, and it is not `complete`.
MOST_BLOCKS = cython.declare(cython.size_t, 1 << 25)


class LocalContext:
    def __init__(self: Any, features: Matrix, holders: Matrix) -> None:
        self.owners = features, holders
        self.all_features, self.all_holders = view_of(features), view_of(holders)
        self.number_of.assign(len(features), -1)

    def focus(self: Any, word: cython.int) -> None:
        with cython.nogil:
            self.choose_features(word)
            self.number_words()
            self.fill()

    def choose_features(self: Any, word: cython.int) -> cython.int:
        ranked = cython.declare(vector[pair[cython.longlong, cython.int]])
        entry = cython.declare(pair[cython.longlong, cython.int])
        ends: cython.p_longlong = self.all_holders.offsets
        at: cython.longlong
        for at in range(self.all_features.offsets[word], self.all_features.offsets[word + 1]):
            feature: cython.int = self.all_features.columns[at]
            entry.first, entry.second = ends[feature + 1] - ends[feature], feature
            if entry.first > 1:
                ranked.push_back(entry)
        sort(ranked.begin(), ranked.end())
        room: cython.size_t = MOST_BLOCKS // (self.all_features.height // 64 + 1)
        self.complete = ranked.size() <= room
        ranked.resize(min(ranked.size(), room))
        self.features.clear()
        for entry in ranked:
            self.features.push_back(entry.second)
        return 0

    def number_words(self: Any) -> cython.int:
        """Leaves the length of each row in `row_starts`."""
        word: cython.int
        feature: cython.int
        at: cython.longlong
        for word in self.words:
            self.number_of[word] = -1
        self.words.clear()
        self.reach.clear()
        self.row_starts.clear()
        for feature in self.features:
            for at in range(
                self.all_holders.offsets[feature], self.all_holders.offsets[feature + 1]
            ):
                word = self.all_holders.columns[at]
                if self.number_of[word] < 0:
                    self.number_of[word] = self.words.size()
                    self.words.push_back(word)
                    self.row_starts.push_back(0)
                self.row_starts[self.number_of[word]] += 1
            self.reach.push_back((self.words.size() + 63) // 64)
        self.blocks = (self.words.size() + 63) // 64
        return 0

    def fill(self: Any) -> cython.int:
        local: cython.int
        at: cython.longlong
        self.row_starts.push_back(0)
        row: cython.size_t
        for row in range(self.words.size()):
            self.row_starts[row + 1] += self.row_starts[row]
        self.row_features.resize(self.row_starts.back())
        self.bits.assign(self.features.size() * self.blocks, 0)
        # Each start is counted down from the end of its row.
        for local in range(cython.cast(cython.int, self.features.size()) - 1, -1, -1):
            holders: cython.p_longlong = self.all_holders.offsets + self.features[local]
            column: cython.p_ulonglong = self.bits.data() + local * self.blocks
            for at in range(holders[0], holders[1]):
                word: cython.int = self.number_of[self.all_holders.columns[at]]
                column[word >> 6] |= cython.cast(cython.ulonglong, 1) << (word & 63)
                self.row_starts[word] -= 1
                self.row_features[self.row_starts[word]] = local
        return 0
