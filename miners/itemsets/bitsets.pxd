from orepipe.miners.itemsets.node cimport Node, Search

cdef int bitsets_from_lists(Search* search, Node* node) except -1 nogil
cdef int descend_bitsets(Search* search, Node* parent, int position, Node* child) except -1 nogil
cdef int enter_bitsets(Search* search, Node* parent, int position, Node* child) except -1 nogil
cdef int adopt_bitsets(Search* search, Node* node) except -1 nogil
