cimport cython
from libcpp.vector cimport vector

cdef extern from *:
    ctypedef long long Wide "__int128"

cdef struct Ratio:
    long long over
    long long under

cdef struct Result:
    Ratio score
    long long support
    long long first_count
    long long second_count
    vector[int] items  # a rule has `if`, then BETWEEN_SIDES, then `then`

cdef enum:
    BETWEEN_SIDES = -1

cdef inline int compare(Ratio one, Ratio other) noexcept nogil:
    cdef Wide left = <Wide>one.over * other.under, right = <Wide>other.over * one.under
    return (left > right) - (left < right)

cdef bint is_better(Result& one, Result& other) noexcept nogil

@cython.final
cdef class Ranking:
    cdef vector[Result] heap
    cdef readonly size_t room
    cdef public long long least, floor, ceiling
    cdef Result bar
    cdef vector[int] earliest

    cpdef report_to(self, Ranking whole)
    cdef Result* last(self) noexcept nogil
    cdef int against_last(self, Ratio score, long long support) noexcept nogil
    cdef bint admits(self, Result* result) noexcept nogil
    cdef int add(self, Result* result) except -1 nogil
    cdef int may_win_tie(
        self, vector[int]* items, vector[int]* others, size_t room
    ) except -1 nogil

@cython.final
cdef class Batch:
    cdef vector[int] firsts, seconds
    cdef vector[long long] first_ends, second_ends, supports, first_counts, second_counts

    cdef int add(self, Result* result) except -1 nogil
