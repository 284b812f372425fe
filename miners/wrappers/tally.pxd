cimport cython
from libcpp.vector cimport vector
from orepipe.miners.wrappers.words cimport Word

cdef struct Slot:
    Word key
    int number

@cython.final
cdef class Index:
    cdef vector[Slot] slots
    cdef int shift

    cdef inline int number_of(self, Word key) noexcept
    cdef inline size_t slot_of(self, Word key) noexcept
