cimport cython
from libcpp.vector cimport vector

ctypedef unsigned long long Word

@cython.final
cdef class Speller:
    cdef Word state
    cdef vector[Py_UCS4] letters
    cdef dict spellings

    cdef inline int put(self, Py_UCS4 letter) except -1
    cdef int put_all(self, str text, Py_ssize_t start, Py_ssize_t end) except -1
    cdef inline Word finish(self) except? 0
    cdef Word plain(self, str text) except? 0
    cdef Word number(self, int value) except? 0
    cdef Word fraction(self, int part, int whole) except? 0
    cdef int put_number(self, int value) except -1
    cdef Word phrase(self, str text, Py_ssize_t start, Py_ssize_t end) except? 0
    cdef Word first_word(self, str text, Py_ssize_t start, Py_ssize_t end) except? 0
    cdef Word last_word(self, str text, Py_ssize_t start, Py_ssize_t end) except? 0
    cdef Word form(self, str text, Py_ssize_t start, Py_ssize_t end, int parts) except? 0
    cdef int attribute(self, str name, str value, vector[Word]* words) except -1
    cdef int put_stem(self, str text, Py_ssize_t start, Py_ssize_t end) except -1

cdef bint is_space(Py_UCS4 letter) noexcept
cdef bint is_digit(Py_UCS4 letter) noexcept
cdef bint is_alphanumeric(Py_UCS4 letter) noexcept
