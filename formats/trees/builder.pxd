cimport cython
from libcpp.vector cimport vector

from orepipe.formats.json.scan cimport Text
from orepipe.miners.core.hashing cimport Vocabulary

cdef struct Mark:
    int tree
    int name
    int node

@cython.final
cdef class TreeBuilder:
    cdef Vocabulary names
    cdef Vocabulary mark_names
    cdef Vocabulary id_names
    cdef bint keeps_ids
    cdef vector[int] labels
    cdef vector[int] parents
    cdef vector[long long] offsets
    cdef vector[Mark] marks
    cdef vector[int] ids
    cdef vector[long long] lines

    cdef int commit(self, long long line, Text id) except -1 nogil
    cdef int roll_back(self) except -1 nogil
