cimport cython
from libcpp.vector cimport vector
from orepipe.miners.trees.packed cimport Span

ctypedef unsigned long long Word

@cython.final
cdef class Speller:
    cdef const Py_UCS4* text
    cdef vector[Py_UCS4] letters
    cdef dict spellings

    cdef inline Word put(self, Word state, Py_UCS4 letter) except? 0
    cdef inline Word put_all(self, Word state, Py_ssize_t start, Py_ssize_t end) except? 0
    cdef inline Word finish(self, Word state) except? 0
    cdef int record(self, Word word) except -1
    cdef Word plain(self, Span span) except? 0
    cdef Word fraction(self, int part, int whole) except? 0
    cdef Word put_number(self, Word state, int value) except? 0
    cdef Span trimmed(self, Span span) noexcept
    cdef Word phrase(self, Py_ssize_t start, Py_ssize_t end) except? 0
    cdef Word first_word(self, Py_ssize_t start, Py_ssize_t end) except? 0
    cdef Word last_word(self, Py_ssize_t start, Py_ssize_t end) except? 0
    cdef Word form(self, Py_ssize_t start, Py_ssize_t end, int parts) except? 0
    cdef int classes(self, Span value, vector[Word]* words) except -1
    cdef Word identifier(self, Span value) except? 0
    cdef Word attribute(self, Span name, Span value) except? 0
    cdef inline Word put_stem(self, Word state, Py_ssize_t start, Py_ssize_t end) except? 0
