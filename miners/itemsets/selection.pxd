from libc.string cimport memcpy

from orepipe.miners.itemsets.node cimport Column, Node, Search

# The rows of a parent that pass to a child.
cdef struct Selection:
    int* cells
    long long* row_starts
    int* weights
    int* rows
    int size
    long long length  # of those rows together, once they are counted
    Column* columns
    int width
    int position  # the columns from here on cannot be the child's candidates
    int stop  # a row is read up to its first column that is this or more
    int* prefixes  # how many cells of each row those are; NULL for all
    long long readable  # the number of cells, with any padding
    bint has_bitsets  # the rows are so few that each count is a bitset of them
    int gathered  # `size` once all rows lie in `search.gathered`

cdef enum:
    BLOCK = 16  # cells are copied in whole blocks

cdef inline void copy_blocks(int* target, int* source, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t at = 0
    while True:
        memcpy(target + at, source + at, BLOCK * sizeof(int))
        at += BLOCK
        if at >= size:
            return

cdef int gather(Search* search, Selection* selection, int first) noexcept nogil
cdef int count_columns(Search* search, Selection* selection) except -1 nogil
cdef void clear_counts(Search* search, Selection* selection) noexcept nogil
cdef int fill_bitsets(Search* search, Selection* selection, Node* child) except -1 nogil
