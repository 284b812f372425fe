cimport cython
from libcpp.string cimport string
from libcpp.vector cimport vector
from orepipe.formats.json.scan cimport Text
from orepipe.miners.core.hashing cimport Vocabulary

@cython.final
cdef class SetBuilder:
    cdef readonly bint keeps_ids
    cdef readonly bint keeps_weights
    cdef long long rows_before
    cdef Vocabulary names
    cdef dict namesakes
    cdef vector[int] values
    cdef vector[long long] offsets
    cdef vector[long long] last_place
    cdef vector[double] weights
    cdef string id_text
    cdef vector[size_t] id_ends

    cdef int add_item(self, int item, double weight) except -1 nogil
    cdef int add_name(self, const char* name, Py_ssize_t size, double weight) except -1 nogil
    cdef int end_row(self, Text id) except -1 nogil

cdef Text text_of(str name) except *
