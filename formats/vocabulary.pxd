cimport cython
from libcpp.string cimport string
from libcpp.vector cimport vector

cdef struct Slot:
    unsigned long long key
    int size
    int index

@cython.final
cdef class Vocabulary:
    cdef vector[Slot] slots
    cdef string text
    cdef vector[size_t] starts
    cdef int shift

    cdef int intern(self, const char* name, Py_ssize_t size) except -1 nogil
    cdef int grow(self) except -1 nogil
