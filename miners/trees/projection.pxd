cimport cython
from libcpp.vector cimport vector

from orepipe.miners.trees.layers cimport Extension, Layers, Occurrence, Stored
from orepipe.miners.trees.nodes cimport Nodes

cdef struct Lead:
    int occurrence
    int option  # its first for the extension

cdef struct Tally:
    int occurrence  # the last one counted
    int weight
    int occurrences
    int extension

# How much of each stack is in use.
cdef struct Tops:
    int occurrences
    int leads
    int extensions

cdef struct Level:
    Tops bottom
    Stored stored
    int depth

cdef enum Wanted:
    EVERYTHING
    SUPPORTS  # the extensions will not be entered
    WAY_TO_MARKS

@cython.final
cdef class Projection:
    cdef object reduced
    cdef Nodes nodes
    cdef Layers store

    cdef vector[Occurrence] occurrences
    cdef vector[Lead] leads
    cdef vector[Extension] extensions
    cdef vector[Level] levels
    cdef Tops top

    cdef vector[Tally] tallies
    cdef vector[int] keys
    cdef int key_count
    cdef int heaviest
    cdef int counted

    cdef int extension_count(self) noexcept nogil
    cdef Extension extension(self, int index) noexcept nogil
    cdef int holders(self, int index, vector[int]& trees) except -1 nogil
    cdef int enter(self, int index, Wanted wanted) except -1 nogil
    cdef void leave(self) noexcept nogil
    cdef inline void count(self, int first, int tree, Wanted wanted) noexcept nogil
    cdef inline int keep(self, int tree, int layer) except -1 nogil
    cdef int settle(self, int siblings, Wanted wanted) except -1 nogil
    cdef void lead_to_options(self) noexcept nogil
