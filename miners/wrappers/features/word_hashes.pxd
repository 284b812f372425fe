cimport cython
from libcpp.vector cimport vector
from orepipe.miners.trees.packed cimport TextRange

ctypedef unsigned long long WordHash

@cython.final
cdef class WordHasher:
    cdef const Py_UCS4* text
    cdef vector[Py_UCS4] letters
    cdef dict spellings

    cdef inline WordHash put(self, WordHash state, Py_UCS4 letter) except? 0
    cdef inline WordHash put_all(self, WordHash state, Py_ssize_t start, Py_ssize_t end) except? 0
    cdef inline WordHash finish(self, WordHash state) except? 0
    cdef int record(self, WordHash word) except -1
    cdef WordHash plain(self, TextRange span) except? 0
    cdef WordHash fraction(self, int part, int whole) except? 0
    cdef WordHash put_number(self, WordHash state, int value) except? 0
    cdef TextRange trimmed(self, TextRange span) noexcept
    cdef WordHash phrase(self, Py_ssize_t start, Py_ssize_t end) except? 0
    cdef WordHash first_word(self, Py_ssize_t start, Py_ssize_t end) except? 0
    cdef WordHash last_word(self, Py_ssize_t start, Py_ssize_t end) except? 0
    cdef WordHash form(self, Py_ssize_t start, Py_ssize_t end, int parts) except? 0
    cdef int classes(self, TextRange value, vector[WordHash]* words) except -1
    cdef WordHash identifier(self, TextRange value) except? 0
    cdef WordHash attribute(self, TextRange name, TextRange value) except? 0
    cdef inline WordHash put_stem(self, WordHash state, Py_ssize_t start, Py_ssize_t end) except? 0
