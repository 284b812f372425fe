cimport cython
from libcpp.vector cimport vector

from orepipe.miners.core.bits cimport Word

cdef struct Block:
    Word bits
    long long word

cdef struct Extent:
    vector[Block] blocks
    vector[int] items
    long long support

@cython.final
cdef class Extents:
    cdef object columns
    cdef long long rows
    cdef Py_ssize_t words, tail_start
    cdef int first_common
    cdef long long* supports
    cdef int* numbers
    cdef int* holders
    cdef long long* starts
    cdef Word* bitsets
    cdef int* cells
    cdef long long* row_starts
    cdef vector[Extent] recent
    cdef vector[int] counts, counted, shared
    cdef vector[Word] tail  # for each word from `tail_start` on, that word of every item
    cdef long long work

    cdef Py_ssize_t support(self, int* items, size_t size, long long most) except -1 nogil
    cdef int find(self, int* items, size_t size) except -1 nogil
    cdef int find_shared(self, vector[int]* trail) except -1 nogil
    cdef int has_superset(self, vector[int]* itemset, long long least) except -1 nogil

@cython.final
cdef class Families:
    cdef Extents extents
    cdef vector[Extent] kept
    cdef vector[Word] bitset

    cdef int has_one_like(self, int* items, size_t size, long long least) except -1 nogil
