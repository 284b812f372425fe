cimport cython
from libcpp.vector cimport vector
from orepipe.miners.trees.matching cimport Matcher

@cython.final
cdef class Locator:
    cdef readonly dict numbers_of_labels
    cdef vector[vector[int]] labels
    cdef vector[vector[int]] parents
    cdef vector[int] induced
    cdef vector[int] anchored
    cdef vector[int] marked

@cython.final
cdef class Host:
    cdef Locator locator
    cdef Matcher matcher
    cdef vector[int] labels
    cdef vector[int] parents
    cdef vector[int] ends
    cdef vector[int] next_alike
    cdef vector[int] can_root
    cdef long long offsets[2]
    cdef int next_mark

    cdef int link(self) except -1
    cdef list images(self, int pattern, int first_part, int end_part)
