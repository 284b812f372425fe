cimport cython
from libcpp.vector cimport vector

from orepipe.miners.trees.insertions cimport Insertion
from orepipe.miners.trees.matching cimport Matcher
from orepipe.miners.trees.nodes cimport Nodes
from orepipe.miners.trees.projection cimport Projection

@cython.final
cdef class RigidHolders:
    cdef Projection projection
    cdef Matcher prefix
    cdef Nodes nodes
    cdef long long work

    # Each holder's embedding, from the tree's offset on. It ends in -1 if the tree is not rigid.
    cdef vector[int] images
    cdef vector[int] trees
    cdef int weight

    cdef int extend(self, int index, int part, int parent) except -1 nogil
    cdef bint includes(self, int tree) noexcept nogil
    cdef int image(self, int part, int tree) noexcept nogil
    cdef int propose(self, int slack, bint one_will_do, vector[Insertion]& candidates) except -1 nogil
    cdef inline bint is_common(self, Insertion insertion, size_t source, int slack) noexcept nogil
    cdef inline int find(self, Insertion insertion, int tree) noexcept nogil
    cdef inline Insertion insertion_at(self, int node, int first, int* images) noexcept nogil
