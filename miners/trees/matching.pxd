cimport cython
from libcpp.vector cimport vector

from orepipe.miners.trees.nodes cimport Nodes

cdef struct Place:
    int node
    int soonest_end
    bint is_image

cdef struct NodeRange:
    int first
    int last

@cython.final
cdef class Matcher:
    cdef object reduced
    cdef Nodes nodes
    cdef long long work

    cdef vector[int] labels
    cdef vector[int] parents
    cdef vector[int] children
    cdef vector[NodeRange] children_of
    cdef vector[int] siblings  # the one before each part, or 0
    cdef int marks

    cdef vector[Place] places
    cdef vector[NodeRange] places_of
    cdef vector[int] left
    cdef vector[int] right
    cdef vector[int] earliest

    cdef list images(self, int tree, int first_part, int end_part)
    cdef int load(self, const int* labels, const int* parents, int size) except -1 nogil
    cdef int holds(self, int tree) except -1 nogil
    cdef int fit(self, int tree) except -1 nogil
    cdef int embed(self, int tree, int* images) except -1 nogil
    cdef int find_places(self, int part, int limit) except -1 nogil
    cdef void narrow(self) noexcept nogil
    cdef void bound_children(self, int part, int node) noexcept nogil
    cdef int pack(self, int first, int last, int node, int start) noexcept nogil
    cdef int seek(self, int part, int start) noexcept nogil
    cdef int after(self, int part, int node, int start) noexcept nogil
    cdef int before(self, int part, int node, int stop) noexcept nogil
    cdef int is_held_by(self, vector[int]& trees, int needed) except -1 nogil
