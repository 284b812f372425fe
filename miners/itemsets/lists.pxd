from orepipe.miners.itemsets.node cimport Node, Search
from orepipe.miners.itemsets.selection cimport Selection

cdef int project(Search* search, Selection* selection, Node* child) except -1 nogil
cdef int descend_lists(Search* search, Node* parent, int position, Node* child) except -1 nogil
cdef int consider_sorting(Search* search, Node* root) except -1 nogil
