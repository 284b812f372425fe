cimport cython
from libcpp.vector cimport vector

from orepipe.miners.core.bits cimport Word

cdef enum Outcome:
    UNCHANGED, GREW, FINISHED

# One closure in progress: `grown` lies between `start` plus `attribute` and `goal`. The three are
# bitsets over all attributes, and are empty outside the words that `used[:used_count]` lists.
cdef struct Growth:
    Word* start
    int attribute
    Word* grown
    Word* goal
    int* used
    int used_count

# One word of each of a node's sets.
cdef struct Slice:
    Word paths     # the attributes on all paths below the node
    Word gifts     # what the implications at and below it add to their premises
    Word branches  # the attributes that lead to its children
    Word closure   # what its own implication gives; empty if it has none
    int word

cdef struct TrieNode:
    vector[Slice] slices  # by ascending word, and none that is wholly empty
    vector[int] children  # in `nodes`, by descending attribute

@cython.final
cdef class PremiseTrie:
    cdef vector[TrieNode] nodes  # starts with a root for each word, for the paths that start in it
    cdef size_t bytes_held
    cdef Growth growth

    cdef Slice* slice_of(self, TrieNode* node, int word) except NULL nogil
    cdef int add(self, vector[int]& path, Growth premise) except -1 nogil
    cdef void close(self, Growth growth) noexcept nogil
    cdef Outcome fire_below(self, TrieNode* node, bint is_new) noexcept nogil
    cdef inline bint may_give(self, TrieNode* node, bint is_new) noexcept nogil
    cdef inline Outcome fire(self, TrieNode* node) noexcept nogil

cdef bint is_complete(Growth* growth) noexcept nogil
cdef bint gains_earlier(Growth* growth) noexcept nogil

# The bits of a word that stand for attributes before the given one.
cdef inline Word earlier(int word, int attribute) noexcept nogil:
    if word == attribute >> 6:
        return (<Word>1 << (attribute & 63)) - 1
    return -<Word>(word < attribute >> 6)
