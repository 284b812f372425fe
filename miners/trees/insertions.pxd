cimport cython
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from orepipe.miners.trees.matching cimport Matcher

# The new node's parent and position, then the end of what it adopts and its label.
ctypedef pair[long long, long long] Key

cdef struct Insertion:
    int parent
    int first
    int last
    int label

@cython.final
cdef class Inserter:
    cdef Matcher plain
    cdef Matcher grown
    cdef vector[int] part_ends
    cdef vector[int] grown_labels
    cdef vector[int] grown_parents
    cdef vector[int] holders
    cdef vector[Key] seen
    cdef vector[pair[Key, int]] tallies
    cdef vector[pair[Key, int]] merged
    cdef vector[Insertion] candidates

    cdef int load(self, const int* labels, const int* parents, int size) except -1 nogil
    cdef int propose(self, vector[int]& trees, int needed) except -1 nogil
    cdef int tally(self, int weight, int least) except -1 nogil
    cdef int list_insertions(self) except -1 nogil
    cdef int list_under(self, int part, int image) except -1 nogil
    cdef int note(self, int parent, int first, int last, int node) except -1 nogil
    cdef int grow(self, Insertion insertion) except -1 nogil
    cdef int confirm(self, vector[int]& trees, int needed) except -1 nogil
