from orepipe.miners.itemsets.node cimport Node, Search

cdef int make_root(
    Search* search, object rows, object weights, object labels, Node* root
) except -1
cdef int descend_lists(Search* search, Node* parent, int position, Node* child) except -1 nogil
