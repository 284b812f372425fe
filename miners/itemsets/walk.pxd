from libcpp.vector cimport vector

from orepipe.miners.itemsets.node cimport Node, Search
from orepipe.miners.itemsets.ranking cimport Ranking, Result
from orepipe.miners.itemsets.root cimport Root

cdef class Walk:
    cdef Root root
    cdef Search search
    cdef size_t min_size, max_size
    cdef long long most
    cdef bint rarest_first
    cdef readonly long long top_steps  # those spent on the children of the root
    cdef vector[Node] below
    cdef vector[int] positions, ends, trail
    cdef Node* parent
    cdef int position
    cdef Ranking ranking
    cdef Result result
    cdef vector[int] others
    cdef bint makes_cubes
    cdef vector[int] items  # of what is found; the size is a capacity
    cdef vector[long long] ends_of_items, supports
    cdef long long sets, items_of_sets
    cdef long long output, covered

    cdef int record(self, Node* node) except -1 nogil
    cdef int is_promising(self, Node* node) except -1 nogil
    cdef int rank(self) except -1 nogil
    cdef int may_enter(self, long long score, long long support, Node* node) except -1 nogil
    cdef long long most_below(self, Node* node) noexcept nogil
    cdef int may_win_tie(self, vector[int]* items, Node* node) except -1 nogil
    cdef int raise_bar(self) noexcept nogil
    cdef int require(self, long long support) noexcept nogil
