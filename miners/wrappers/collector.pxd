cimport cython
from libcpp.vector cimport vector
from orepipe.miners.trees.packed cimport Span
from orepipe.miners.wrappers.survey cimport Survey
from orepipe.miners.wrappers.words cimport Word

@cython.final
cdef class Collector:
    cdef Survey survey
    cdef unsigned long long kinds
    cdef vector[Word] found

    cdef int collect(self, int node) except -1
    cdef int collect_nearest(self, int node, int element) except -1
    cdef int collect_ancestors(self, int node, int element) except -1
    cdef int collect_descendants(self, int node) except -1
    cdef int collect_context(self, int node) except -1
    cdef int collect_content(self, int node) except -1
    cdef bint is_in_title(self, Span span) noexcept
    cdef inline bint wants(self, int kind) noexcept
    cdef inline bint wants_any(self, int first, int end) noexcept
    cdef inline int add(self, int kind, Word word) except -1
    cdef inline int add_attributes(self, int kind, int node) except -1
