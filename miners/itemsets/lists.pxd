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
    unsigned int* signatures  # of the rest of each row, or NULL
    long long readable  # the number of cells, with any padding
    int gathered  # `size` once all rows lie in `search.gathered`

cdef enum:
    BLOCK = 16  # cells are copied in whole blocks

cdef int project(Search* search, Selection* selection, Node* child) except -1 nogil
cdef int descend_lists(Search* search, Node* parent, int position, Node* child) except -1 nogil
cdef int sign_rows(Search* search, Node* root) except -1 nogil
