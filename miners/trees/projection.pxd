cimport cython
from libcpp.vector cimport vector

from orepipe.miners.trees.layers cimport Extension, Layers, Occurrence, Stored
from orepipe.miners.trees.nodes cimport Nodes

cdef struct Lead:
    int occurrence
    int option  # its first for the extension

# Of the offers with one key.
cdef struct Tally:
    int last_counted  # the last occurrence that had one, from 1
    int last_led      # the last that got a lead, from 1
    int weight
    int occurrences
    int extension  # what the key becomes, or -1 if it is rare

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
    cdef int make_options(self) except -1 nogil
