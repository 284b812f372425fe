cimport cython
from libcpp.vector cimport vector

from orepipe.miners.concepts.descent cimport Word

cdef enum Outcome:
    UNCHANGED, GREW, FINISHED

# The sets of one closure: `grown` lies between `start` plus `attribute` and `goal`.
cdef struct Growth:
    Word* start
    int attribute
    Word* grown
    Word* goal

@cython.final
cdef class PremiseTrie:
    cdef int words
    cdef vector[Word] sets
    cdef vector[vector[int]] children
    cdef Growth growth

    cdef inline Word* set_of(self, int node, int which) noexcept nogil
    cdef int new_node(self) except -1 nogil
    cdef int add(self, vector[int]& path, Word* premise, Word* closure) except -1 nogil
    cdef void close(self, Growth growth) noexcept nogil
    cdef Outcome fire_below(self, int node, bint is_new) noexcept nogil
    cdef inline bint may_give(self, int node, bint is_new) noexcept nogil
    cdef inline Outcome fire(self, int node) noexcept nogil

cdef bint gains_earlier(Word* grown, Word* start, int attribute) noexcept nogil
