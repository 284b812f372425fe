from libcpp.vector cimport vector

from orepipe.miners.itemsets.node cimport Column, Node

cdef struct Listing:
    vector[int] items  # its size is a capacity
    vector[long long] offsets
    vector[long long] supports

cdef int perfect_extensions(Node* node) noexcept nogil
cdef int list_set(Listing* listing, Node* node) except -1 nogil
cdef int list_cube(Listing* listing, Node* node, Column* columns, int count) except -1 nogil
