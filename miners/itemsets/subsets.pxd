cimport cython
from libcpp.vector cimport vector

from orepipe.miners.core.bits cimport Word
from orepipe.miners.itemsets.extents cimport Extents

cdef struct Known:
    Word key
    unsigned int check
    int support

@cython.final
cdef class Subsets:
    cdef Extents extents
    cdef long long* singles
    cdef long long rows
    cdef vector[Known] table
    cdef size_t filled
    cdef vector[int]* itemset
    cdef vector[int]* trail
    cdef Word keys[64]
    cdef Word checks[64]
    cdef bint has_keys

    cdef void of(self, vector[int]* itemset, vector[int]* trail) noexcept nogil
    cdef Py_ssize_t support(self, Word subset, long long most) except -1 nogil
    cdef void expect(self, vector[int]* itemset, int item) noexcept nogil
    cdef int remember(self, Word subset, long long support) except -1 nogil
