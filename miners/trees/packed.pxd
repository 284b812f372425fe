cimport cython
from libcpp.vector cimport vector

cdef struct Span:
    Py_ssize_t start
    Py_ssize_t end

cdef struct PackedNode:
    int label
    int parent
    int first_attribute
    int end_attribute
    Span text

cdef struct Attribute:
    int name
    Span value

cdef enum:
    TEXT_LABEL = 0

@cython.final
cdef class PackedTree:
    cdef readonly object id
    cdef vector[Py_UCS4] letters
    cdef vector[PackedNode] nodes
    cdef vector[Attribute] attributes
    cdef list names
    cdef dict numbers_of_names
    cdef vector[Span] name_spans

    cdef int number_of(self, str name) except -1
    cdef Span keep(self, str text) except *
    cdef Span keep_utf8(self, const unsigned char* text, size_t size) except *
    cdef Span keep_from(self, PackedTree other, Span span) except *
    cdef int add_element(self, int label, int parent) except -1
    cdef int add_attribute(self, int name, Span value) except -1
    cdef int add_text(self, Span text, int parent) except -1
    cdef str spelt(self, Span span)
    cdef PackedNode* at(self, Py_ssize_t node) except NULL
    cdef dict attributes_of(self, PackedNode* node)
    cpdef str label(self, Py_ssize_t node)
    cpdef int parent(self, Py_ssize_t node) except -2
    cpdef str text(self, Py_ssize_t node)
    cpdef str attribute(self, Py_ssize_t node, str name)
