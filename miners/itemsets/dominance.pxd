from orepipe.miners.itemsets.node cimport Node, Search

cdef void drop_dominated(Search* search, Node* node) noexcept nogil
