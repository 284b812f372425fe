cimport cython
from libcpp.vector cimport vector

from orepipe.miners.trees.insertions cimport Inserter, Insertion
from orepipe.miners.trees.matching cimport Matcher
from orepipe.miners.trees.rigid cimport RigidHolders

@cython.final
cdef class Pruner:
    cdef Inserter inserter
    cdef RigidHolders rigid
    cdef Matcher plain
    cdef Matcher grown
    cdef vector[char] sides
    cdef vector[int] mapped

    cdef int strays_from(self, int tree) except -1 nogil
    cdef int is_shadowed(self, vector[int]& trees) except -1 nogil
    cdef int always_fits(self, Insertion insertion, vector[int]& trees) except -1 nogil
    cdef bint fits_rigid(self, Insertion insertion, int tree) noexcept nogil
    cdef bint is_pinned(self, int part, int tree) noexcept nogil
    cdef bint fits_above(self, int label, int image) noexcept nogil
    cdef bint fits_around(self, Insertion insertion, int image) noexcept nogil
    cdef bint keeps_sides(self, int free, int node, int image) noexcept nogil
    cdef bint takes_side(self, int first, int last, char side) noexcept nogil
    cdef int open_child_at(self, int part, int image, bint latest) noexcept nogil
