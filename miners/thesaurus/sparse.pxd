cimport cython
from libcpp.vector cimport vector

cdef struct View:
    int* columns
    long long* offsets
    double* weights
    int height
    int width

cdef View view_of(object matrix) except *

@cython.final
cdef class Builder:
    cdef vector[int] columns
    cdef vector[long long] offsets
    cdef vector[double] weights

    cdef int add(self, int column, double weight) except -1 nogil
    cdef int end_row(self) except -1 nogil
    cdef object matrix(self, int width)
