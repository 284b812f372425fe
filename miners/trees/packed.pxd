cimport cython
from libcpp.vector cimport vector

cdef struct TextRange:
    Py_ssize_t start
    Py_ssize_t end

cdef struct PackedNode:
    int label
    int parent
    int first_attribute
    int end_attribute
    TextRange text

cdef struct Attribute:
    int name
    TextRange value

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
    cdef vector[TextRange] name_spans

    cdef int number_of(self, str name) except -1
    cdef TextRange keep(self, str text) except *
    cdef TextRange keep_utf8(self, const unsigned char* text, size_t size) except *
    cdef TextRange keep_from(self, PackedTree other, TextRange span) except *
    cdef int add_element(self, int label, int parent) except -1
    cdef int add_attribute(self, int name, TextRange value) except -1
    cdef int add_text(self, TextRange text, int parent) except -1
    cdef str spelt(self, TextRange span)
    cdef PackedNode* at(self, Py_ssize_t node) except NULL
    cdef dict attributes_of(self, PackedNode* node)
    cpdef str label(self, Py_ssize_t node)
    cpdef int parent(self, Py_ssize_t node) except -2
    cpdef str text(self, Py_ssize_t node)
    cpdef str attribute(self, Py_ssize_t node, str name)
