# cython: language_level=3
"""The nearest known words of each word, for several thesauri in one pass over an inverted index.

A word's similarities are summed once, in one array, and offered to every thesaurus that asks for
the word. Each keeps a pool that holds its k best so far; whatever is below its `floor` cannot be
among them. Of two equally near words the earlier wins, so no thesaurus affects another's result.
"""

from collections.abc import Sequence
from typing import Any

import cython
from cython.cimports.libcpp.algorithm import nth_element, sort
from cython.cimports.libcpp.pair import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.thesaurus.sparse import Builder, View, view_of

from orepipe.miners.thesaurus.matrix import Matrix

Asker: Any = cython.struct(index=cython.int, known=cython.p_const_char, floor=cython.double)


def nearest(
    features: Matrix,
    index: Matrix,
    words: range,
    thesauri: Sequence[tuple[bytes, bytes]],
    k: int,
    jaccard: bool,
) -> list[Matrix]:
    """For each thesaurus, one row per word of `words`, with its neighbours, nearest first.

    `index` gives each feature's words. A thesaurus is two flags per word: whether it is known,
    and whether its neighbours are wanted. The similarity is Jaccard's, or else the dot product.
    """
    search: NeighbourSearch = NeighbourSearch(features, index, len(thesauri), k, jaccard)
    results = [Builder() for _ in thesauri]
    asker = cython.declare(Asker)
    word: cython.int
    result: Builder
    for word in words:
        search.askers.clear()
        for number, (known, wanted) in enumerate(thesauri):
            if wanted[word]:
                asker.index, asker.known, asker.floor = number, known, 0
                search.askers.push_back(asker)
        if search.askers.size():
            with cython.nogil:
                search.find(word)
        for number, result in enumerate(results):
            search.empty_pool(number, result)
    return [cython.cast(Builder, each).matrix(len(features)) for each in results]


@cython.final
@cython.cclass
class NeighbourSearch:
    features: View
    index: View
    k: cython.size_t
    jaccard: cython.bint
    sums: vector[cython.double]  # all zero between words
    askers: vector[Asker]
    pools: vector[vector[pair[cython.double, cython.int]]]  # (-similarity, word)
    floor: cython.double  # the lowest of the askers' floors

    def __init__(
        self, features: Matrix, index: Matrix, thesauri: int, k: int, jaccard: bool
    ) -> None:
        self.features, self.index = view_of(features), view_of(index)
        self.k, self.jaccard = k, jaccard
        self.sums.resize(len(features))
        self.pools.resize(thesauri)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def find(self, word: cython.int) -> cython.int:
        visited: cython.longlong = self.add_up(word)
        self.sums[word] = self.floor = 0
        other: cython.int
        at: cython.longlong
        entry: cython.longlong
        if visited > self.features.height // 2:
            for other in range(self.features.height):
                self.collect(word, other)
            return 0
        for at in range(self.features.offsets[word], self.features.offsets[word + 1]):
            holders: cython.p_longlong = self.index.offsets + self.features.columns[at]
            for entry in range(holders[0], holders[1]):
                self.collect(word, self.index.columns[entry])
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_up(self, word: cython.int) -> cython.longlong:
        sums: cython.p_double = self.sums.data()
        index: View = self.index
        visited: cython.longlong = 0
        at: cython.longlong
        entry: cython.longlong
        for at in range(self.features.offsets[word], self.features.offsets[word + 1]):
            holders: cython.p_longlong = index.offsets + self.features.columns[at]
            weight: cython.double = self.features.weights[at]
            visited += holders[1] - holders[0]
            if self.jaccard:
                for entry in range(holders[0], holders[1]):
                    sums[index.columns[entry]] += 1
            else:
                for entry in range(holders[0], holders[1]):
                    sums[index.columns[entry]] += weight * index.weights[entry]
        return visited

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def collect(self, word: cython.int, other: cython.int) -> cython.int:
        similarity: cython.double = self.sums[other]
        self.sums[other] = 0
        if self.jaccard:
            ends: cython.p_longlong = self.features.offsets
            similarity /= ends[word + 1] - ends[word] + ends[other + 1] - ends[other] - similarity
        if (similarity >= self.floor) & (similarity > 0):
            self.offer(other, similarity)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def offer(self, other: cython.int, similarity: cython.double) -> cython.int:
        entry = cython.declare(pair[cython.double, cython.int])
        entry.first, entry.second = -similarity, other
        self.floor = similarity
        at: cython.size_t
        for at in range(self.askers.size()):
            asker: cython.pointer[Asker] = cython.address(self.askers[at])
            if similarity >= asker.floor and asker.known[other]:
                self.pools[asker.index].push_back(entry)
                if self.pools[asker.index].size() == 2 * self.k:
                    asker.floor = self.trim(asker.index)
            self.floor = min(self.floor, asker.floor)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def trim(self, number: cython.int) -> cython.double:
        """Cut a pool down to its k best, and return the least of their similarities."""
        pool = cython.address(self.pools[number])
        nth_element(pool.begin(), pool.begin() + self.k - 1, pool.end())
        pool.resize(self.k)
        return -pool.back().first

    @cython.cfunc
    def empty_pool(self, number: cython.int, result: Builder) -> cython.int:
        if self.pools[number].size() > self.k:
            self.trim(number)
        sort(self.pools[number].begin(), self.pools[number].end())
        for entry in self.pools[number]:
            result.add(entry.second, -entry.first)
        self.pools[number].clear()
        return result.end_row()
