cimport cython
from libcpp.pair cimport pair
from libcpp.vector cimport vector
from orepipe.miners.wrappers.survey cimport Survey
from orepipe.miners.wrappers.words cimport Word

# Columns are summed this many at a time, in registers.
cdef enum:
    LANES = 4

# A score, negated so that the best sorts first, and a node.
ctypedef pair[double, int] Entry

@cython.final
cdef class Index:
    cdef vector[Word] keys
    cdef vector[int] slots
    cdef int shift

    cdef inline int number_of(self, Word key) noexcept
    cdef inline size_t slot_of(self, Word key) noexcept
    cdef vector[char] present(self, vector[Word]* words) except *

@cython.final
cdef class Shortlist:
    cdef double floor
    cdef size_t limit
    cdef vector[int] favoured
    cdef double favoured_floor
    cdef vector[Entry] entries

    cdef void clear(self) noexcept
    cdef inline bint favours(self, int node) noexcept
    cdef int offer(self, double score, int node) except -1
    cdef void close(self) noexcept

@cython.final
cdef class Tally:
    cdef Index rows
    cdef vector[double] weights
    cdef size_t width
    cdef unsigned long long known_kinds
    cdef unsigned long long weighty_kinds
    cdef vector[double] light_weights
