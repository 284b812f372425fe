cimport cython
from libcpp.vector cimport vector
from orepipe.miners.core.hashing cimport KeyTable
from orepipe.miners.trees.packed cimport PackedTree, TextRange
from orepipe.miners.wrappers.features.word_hashes cimport WordHasher, WordHash

cdef enum:
    MAX_TAGS = 32  # among siblings, further tags share one count

cdef struct IndexedNode:
    WordHash tag
    int parent
    int end
    int depth
    int position  # from 1, among the siblings with its tag
    int beside  # the element before it among its siblings, or -1
    int first_attribute
    int end_attribute
    bint has_class
    int text  # the first text that is not before it
    int phrases  # how many phrases come before it
    int distance  # how many elements that hold the last of those phrases end before it
    WordHash heading
    WordHash column
    WordHash cell

cdef struct IndexedText:
    int node
    TextRange span  # without the white space around it

@cython.final
cdef class PageIndex:
    cdef readonly PackedTree packed
    cdef WordHasher hasher
    cdef vector[WordHash] tags  # for each of the page's names
    cdef vector[IndexedNode] nodes
    cdef vector[IndexedText] texts
    cdef readonly vector[WordHash] phrases
    cdef readonly vector[WordHash] attributes
    cdef KeyTable attribute_table  # of those, made when it is first needed
    cdef vector[WordHash] sibling_tags  # those seen so far among one node's children
    cdef int sibling_counts[MAX_TAGS + 1]  # in the same order
    cdef vector[int] cells
    cdef TextRange title

    cdef int add_nodes(self) except -1
    cdef int add_attributes_of(self, int node, int class_name, int id_name) except -1
    cdef int add_text(self, int node) except -1
    cdef int link_nodes(self) except -1
    cdef int number_siblings(self, int parent) except -1
    cdef int number_cells(self, int row) except -1
    cdef int head_columns(self, int table) except -1
    cdef int find_cells(self, int row) except -1
    cdef bint has_attribute(self, WordHash word) except -1
    cpdef WordHash phrase_of(self, int node) noexcept
    cpdef int child_from(self, int parent, int child) noexcept
    cpdef int end_of(self, int node) noexcept
    cpdef bint is_only_child(self, int node) noexcept
    cpdef bint is_last_child(self, int node) noexcept
    cdef bint is_text(self, int node) noexcept
    cpdef vector[int] candidates(self, bint elements) except *
