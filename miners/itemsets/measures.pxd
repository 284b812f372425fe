cimport cython

from orepipe.miners.itemsets.ranking cimport Ranking, Ratio

cdef enum Measure:
    LEVERAGE, LIFT, CONFIDENCE, SUPPORT

cdef struct Minimum:
    Ratio ratio
    bint is_strict

@cython.final
cdef class Standard:
    cdef Measure sort
    cdef long long rows
    cdef Minimum confidence, lift
    cdef Ranking ranking

    cdef bint is_confident(self, long long both, long long first) noexcept nogil
    cdef bint has_lift(self, long long both, long long first, long long then) noexcept nogil
    cdef Ratio score(self, long long both, long long first, long long then) noexcept nogil
    cdef long long most_if(self, long long both, long long then) noexcept nogil
    cdef int prospect(self, long long both, long long least_then) noexcept nogil
    cdef long long least_support(self, long long least_then) noexcept nogil
