cimport cython
from libcpp.vector cimport vector
from orepipe.miners.trees.packed cimport TextRange
from orepipe.miners.wrappers.features.page_index cimport PageIndex
from orepipe.miners.wrappers.features.word_hashes cimport WordHash

@cython.final
cdef class FeatureExtractor:
    cdef PageIndex index
    cdef unsigned long long types
    cdef vector[WordHash] found

    cdef int extract(self, int node) except -1
    cdef bint has(self, WordHash feature) noexcept
    cdef int add_nearest(self, int node, int element) except -1
    cdef int add_ancestors(self, int node, int element) except -1
    cdef int add_descendants(self, int node) except -1
    cdef int add_context(self, int node) except -1
    cdef int add_content(self, int node) except -1
    cdef bint is_in_title(self, TextRange span) noexcept
    cdef inline bint wants(self, int type_number) noexcept
    cdef inline bint wants_any(self, int first, int end) noexcept
    cdef inline int add(self, int type_number, WordHash word) except -1
    cdef inline int add_attributes(self, int type_number, int node) except -1
