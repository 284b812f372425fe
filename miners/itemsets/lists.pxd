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

cdef int project(Search* search, Selection* selection, Node* child) except -1 nogil
cdef int descend_lists(Search* search, Node* parent, int position, Node* child) except -1 nogil
