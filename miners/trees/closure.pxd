cimport cython
from libcpp.vector cimport vector

from orepipe.miners.trees.insertions cimport Inserter
from orepipe.miners.trees.projection cimport Projection
from orepipe.miners.trees.pruning cimport Pruner
from orepipe.miners.trees.rigid cimport RigidHolders

@cython.final
cdef class Closure:
    cdef Projection projection
    cdef Inserter inserter
    cdef RigidHolders rigid
    cdef Pruner pruner
    cdef int support
    cdef int proposed_for  # the support that the inserter's candidates may reach, or 0

    cdef int load(self, int index, vector[int]& labels, vector[int]& parents) except -1 nogil
    cdef int is_hopeless(self, vector[int]& holders) except -1 nogil
    cdef int is_outdone(self, vector[int]& holders, int needed) except -1 nogil
    cdef int propose(self, vector[int]& holders, int needed, bint one_will_do) except -1 nogil
    cdef long long work(self) noexcept nogil
