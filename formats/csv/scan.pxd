cimport cython
from libcpp.vector cimport vector
from orepipe.formats.json.scan cimport Text

@cython.final
cdef class Rows:
    cdef bytearray text
    cdef vector[Text] cells
    cdef vector[Py_ssize_t] starts
    cdef vector[long long] lines
    cdef char separator
    cdef char* unquoted
    cdef readonly Py_ssize_t end
    cdef readonly long long next_line
    cdef readonly bint in_quotes
    cdef bytes data

    cdef const char* read_row(self, const char* at, const char* end) except? NULL nogil
    cdef const char* read_quoted(self, const char* at, const char* end, Text* cell) noexcept nogil
    cdef Text cell(self, Py_ssize_t row, Py_ssize_t column) noexcept nogil
    cdef Py_ssize_t filled_width(self, Py_ssize_t row) noexcept nogil
