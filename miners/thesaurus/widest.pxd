cimport cython
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from orepipe.miners.thesaurus.local_context cimport LocalContext

cdef struct Block:
    unsigned long long bits
    size_t index

cdef struct Span:
    size_t start
    size_t stop

@cython.final
cdef class Widest:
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
    cdef int branch(self, Span allowed, Span barred, Span offered, bint at_root) except -1 nogil
    cdef int choose(self, int feature, Span allowed, Span barred, Span offered) except -1 nogil
    cdef int keep(self, Span allowed, int size) except -1 nogil
    cdef size_t hardest_first(self, Span barred, Span viable) except? 0 nogil
    cdef int narrow(self, Span words, int feature, Span* result) except -1 nogil
    cdef int support(self, Span words, int feature) noexcept nogil
