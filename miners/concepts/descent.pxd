cimport cython
from libcpp.vector cimport vector

ctypedef unsigned long long Word

cdef struct Block:
    Word rows
    int index  # it stands for the 64 rows from 64 * index on
    int cell_count
    long long first_cell

cdef struct Cell:
    Word rows
    int attribute

cdef struct Level:
    vector[Block] blocks  # only grows, as `cells` does
    vector[Cell] cells
    int block_count
    long long size  # rows in the extent
    size_t path_size
    bint needs_pruning

cdef struct Tally:
    Word fingerprint
    long long count

cdef struct Shelf:
    Word filled  # which of 64 blocks hold some of an attribute's rows
    long long first_word

@cython.final
cdef class Matrix:
    cdef tuple arguments
    cdef readonly int width
    cdef int min_count
    cdef Level root
    cdef Py_ssize_t shelves_per_attribute
    cdef vector[Shelf] shelves
    cdef vector[Word] words

    cdef int add_column(self, int attribute, int* rows, long long size) except -1 nogil
    cdef int make_root(self, long long height) except -1 nogil
    cdef void start(self, int attribute, Level* level) noexcept nogil
    cdef inline Word word(self, int attribute, int block) noexcept nogil

@cython.final
cdef class Descent:
    cdef Matrix matrix
    cdef Word seed
    cdef vector[Level] levels
    cdef int depth
    cdef vector[int] path
    cdef vector[char] wanted
    cdef vector[Tally] tallies
    cdef vector[int] met
    cdef int met_count

    cdef inline Level* top(self) noexcept nogil
    cdef Level* move_to(self, int* attributes, Py_ssize_t size) except NULL nogil
    cdef Level* push(self, int* attributes, Py_ssize_t size) except NULL nogil
    cdef void pop(self) noexcept nogil
    cdef void narrow(self, Level* source, int attribute, Level* level) noexcept nogil
    cdef int tally(self) except -1 nogil
    cdef void prune(self, Level* level) noexcept nogil
    cdef Word fingerprint(self) noexcept nogil
