cimport cython
from libcpp.vector cimport vector

from orepipe.miners.concepts.matrix cimport Extent, Matrix
from orepipe.miners.core.bits cimport Word

# Of the rows of an extent that have one attribute.
cdef struct Count:
    Word fingerprint
    long long rows

@cython.final
cdef class ExtentStack:
    cdef Matrix matrix
    cdef Word seed  # of the fingerprints
    cdef vector[Extent] extents  # the first `depth` are in use; the matrix's root lies under them
    cdef int depth
    cdef vector[int] path
    cdef vector[char] is_wanted  # (width): false throughout, except inside `move_to`
    cdef vector[int] lacking     # (width + 1): inside `move_to`, what the path has yet to add

    # What `count_attributes` found last.
    cdef vector[Count] counts  # (width): zero, except for the attributes that are present
    cdef vector[int] present   # (width + 1): the first `present_count` are in use
    cdef int present_count

    cdef inline Extent* top(self) noexcept nogil
    cdef Extent* move_to(self, int* attributes, Py_ssize_t size) except NULL nogil
    cdef Extent* push(self, int* attributes, Py_ssize_t size) except NULL nogil
    cdef void pop(self) noexcept nogil
    cdef int count_attributes(self) except -1 nogil
    cdef void prune(self, Extent* extent) noexcept nogil
    cdef Word fingerprint(self) noexcept nogil
    cdef inline Word salt(self, int block) noexcept nogil
