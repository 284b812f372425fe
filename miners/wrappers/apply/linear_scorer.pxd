cimport cython
from libcpp.vector cimport vector

cdef struct ScoredNode:
    double score
    int node

@cython.final
cdef class Shortlist:
    cdef double floor
    cdef size_t limit
    cdef vector[int] favoured
    cdef double favoured_floor
    cdef readonly vector[ScoredNode] best

    cdef inline bint favours(self, int node) noexcept
