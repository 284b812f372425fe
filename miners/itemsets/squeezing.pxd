from orepipe.miners.core.bits cimport Word
from orepipe.miners.itemsets.node cimport Node, Search

cdef int squeeze(Search* search, Node* node, Word* cover) except -1 nogil
cdef int mark_heavy_rows(Search* search, Node* node) except -1 nogil
