from orepipe.miners.itemsets.node cimport Node, Search
from orepipe.miners.itemsets.selection cimport Selection

cdef int may_need_guards(Search* search, Selection* selection, Node* child) except -1 nogil
