from orepipe.miners.itemsets.node cimport Node, Search

cdef bint suits_masks(Search* search, Node* node) noexcept nogil
cdef int masks_from_lists(Node* node) except -1 nogil
cdef int masks_from_bitsets(Node* node) except -1 nogil
cdef int descend_masks(Search* search, Node* parent, int position, Node* child) except -1 nogil
