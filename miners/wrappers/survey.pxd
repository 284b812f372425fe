cimport cython
from libcpp.vector cimport vector
from orepipe.miners.trees.packed cimport PackedTree, Span
from orepipe.miners.wrappers.words cimport Speller, Word

cdef struct Node:
    Word tag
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
    Word heading
    Word column
    Word cell

cdef struct Text:
    int node
    Span span  # without the white space around it

@cython.final
cdef class Survey:
    cdef readonly PackedTree page
    cdef Speller speller
    cdef vector[Word] tags  # for each of the page's names
    cdef vector[Node] nodes
    cdef vector[Text] texts
    cdef vector[Word] phrases
    cdef vector[Word] attributes
    cdef vector[Word] tallies  # the tags of the siblings so far, each followed by its count
    cdef vector[int] cells
    cdef Span title

    cdef int add_nodes(self) except -1
    cdef int add_attributes_of(self, int node, int class_name, int id_name) except -1
    cdef int add_text(self, int node) except -1
    cdef int link_nodes(self) except -1
    cdef int number_siblings(self, int parent) except -1
    cdef int number_cells(self, int row) except -1
    cdef int head_columns(self, int table) except -1
    cdef int find_cells(self, int row) except -1
    cdef Word opening(self, int node) noexcept
    cdef bint is_text(self, int node) noexcept
    cdef vector[int] candidates(self, bint elements) except *
