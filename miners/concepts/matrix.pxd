cimport cython
from libcpp.vector cimport vector

from orepipe.miners.core.bits cimport Word

# The rows of one block that lie in an extent, and where the block's cells are.
cdef struct Block:
    Word rows
    int index  # it stands for the 64 rows from 64 * index on
    int cell_count
    long long first_cell  # in the extent's `cells`; until it is counted, in those of the one before

# The rows of one block that lie in an extent and have an attribute.
cdef struct Cell:
    Word rows
    int attribute

# The vectors are reused and only grow: their sizes are capacities.
cdef struct Extent:
    vector[Block] blocks  # by ascending index, and none that is empty
    vector[Cell] cells    # block by block, and none that is empty
    int block_count
    long long size    # in rows
    size_t path_size  # it is the extent of `path[:path_size]`
    bint needs_pruning

cdef struct DirectoryEntry:
    Word filled           # which blocks of the superblock hold some of the attribute's rows
    long long first_word  # in `words`, for the first of those blocks
    int superblock

# One attribute's part of the directory, with the matrix's words.
cdef struct Column:
    Word* words
    DirectoryEntry* entries
    int entry_count

@cython.final
cdef class Matrix:
    cdef tuple arguments
    cdef readonly int width
    cdef int min_count
    cdef Extent root  # all rows, with all cells
    cdef vector[Word] words                # by attribute, then by block; none is empty
    cdef vector[DirectoryEntry] directory  # by attribute, then by superblock; none is empty
    cdef vector[size_t] first_entries      # (width + 1): where each attribute starts in `directory`
    cdef vector[vector[Word]] dense        # (width): a word for each block, or none at all

    cdef int add_column(self, int* rows, long long size) except -1 nogil
    cdef int make_root(self, long long height) except -1 nogil
    cdef void copy_column(self, Extent* whole, int attribute, Extent* extent) noexcept nogil
    cdef void intersect(self, Extent* source, int attribute, Extent* extent) noexcept nogil
    cdef inline Word rows_with(self, int attribute, int block) noexcept nogil
    cdef inline Column column(self, int attribute) noexcept nogil
