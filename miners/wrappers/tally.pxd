cimport cython
from libcpp.pair cimport pair
from libcpp.vector cimport vector
from orepipe.miners.wrappers.survey cimport Survey
from orepipe.miners.wrappers.words cimport Word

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
    cdef vector[Entry] entries

@cython.final
cdef class Tally:
    cdef Index rows
    cdef vector[double] weights
    cdef size_t width
    cdef double floor
    cdef vector[size_t] limits

    cdef size_t find_rows(self, Survey survey, int node, int* counted_for, int* rows) noexcept
