cimport cython
from libcpp.string cimport string
from libcpp.vector cimport vector

ctypedef unsigned long long Key

# 2**64 over the golden ratio, as a constant for the compiler. Stored digests depend on it.
cdef extern from *:
    const Key MIXER "0x9E3779B97F4A7C15ULL"

@cython.final
cdef class KeyTable:
    cdef vector[Key] keys
    cdef vector[int] slots
    cdef int shift

    cdef int clear(self, size_t expected) except -1 nogil
    cdef int find(self, Key key) noexcept nogil
    cdef int add(self, Key key) except -1 nogil
    cdef inline int* slot_of(self, Key key) noexcept nogil
    cdef int resize(self, size_t expected) except -1 nogil

@cython.final
cdef class Vocabulary:
    cdef KeyTable table
    cdef string text
    cdef vector[size_t] starts

    cdef int find(self, const void* name, size_t size) noexcept nogil
    cdef int intern(self, const void* name, size_t size) except -1 nogil
    cdef inline bint is_spelt(self, int number, const void* name, size_t size) noexcept nogil
