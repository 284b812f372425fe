cimport cython
from libcpp.vector cimport vector

from orepipe.miners.thesaurus.sparse cimport View

cdef extern from "<bit>" nogil:
    int popcount "std::popcount"(unsigned long long)
    int lowest_bit "std::countr_zero"(unsigned long long)

@cython.final
cdef class LocalContext:
    cdef object owners
    cdef View all_features
    cdef View all_holders
    cdef vector[int] number_of
    cdef vector[int] words
    cdef vector[int] features
    cdef bint complete
    cdef size_t blocks
    cdef vector[unsigned long long] bits
    cdef vector[size_t] reach
    cdef vector[long long] row_starts
    cdef vector[int] row_features

    cdef int choose_features(self, int word) except -1 nogil
    cdef int number_words(self) except -1 nogil
    cdef int fill(self) except -1 nogil
