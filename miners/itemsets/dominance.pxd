from orepipe.miners.itemsets.node cimport Node

cdef void drop_dominated(Node* node, long long least) noexcept nogil
