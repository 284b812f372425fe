# The arrays of a `forest.Reduced`.
cdef struct Nodes:
    long long* offsets
    int* weights
    int* labels
    int* parents
    int* ends
    int* next_mark
    int* next_alike
    int* can_root
    int label_count
    int plain_labels
    int min_count
    bint induced
    bint anchored

cdef Nodes nodes_of(object reduced) except *
