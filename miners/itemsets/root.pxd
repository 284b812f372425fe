cimport cython

from orepipe.miners.itemsets.node cimport Node, Search

@cython.final
cdef class Root:
    cdef Node node
    cdef Search search
    cdef tuple arguments
    cdef readonly long long min_count, commonest
    cdef readonly bint is_empty
