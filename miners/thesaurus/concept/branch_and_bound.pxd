cimport cython
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from orepipe.miners.thesaurus.concept.local_context cimport LocalContext

cdef struct Block:
    unsigned long long bits
    size_t index

cdef struct StackRange:
    size_t start
    size_t stop

@cython.final
cdef class BranchAndBound:
    cdef LocalContext context
    cdef long long steps_left
    cdef bint exact
    cdef int needed
    cdef vector[unsigned long long] barred
    cdef vector[Block] extent
    cdef vector[Block] blocks
    cdef vector[pair[int, int]] choices

    cdef bint may_go_on(self) noexcept nogil
    cdef int search(self, const int* features, size_t count, int at_least) except -1 nogil
    cdef int branch(self, StackRange allowed, StackRange barred, StackRange offered, bint at_root) except -1 nogil
    cdef int choose(self, int feature, StackRange allowed, StackRange barred, StackRange offered) except -1 nogil
    cdef int keep(self, StackRange allowed, int size) except -1 nogil
    cdef size_t hardest_first(self, StackRange barred, StackRange viable) except? 0 nogil
    cdef int narrow(self, StackRange words, int feature, StackRange* result) except -1 nogil
    cdef int support(self, StackRange words, int feature) noexcept nogil
