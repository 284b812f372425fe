cimport cython
from libcpp.vector cimport vector

from orepipe.miners.trees.nodes cimport Nodes

cdef struct Image:
    int node
    int end
    int start  # where the open child may begin
    int free   # where a further child may begin, once the open one is finished

cdef struct Layer:
    int first  # in `images`
    int last
    int up

cdef struct Option:
    int node
    int extension  # within its level; a tally's key until the level is settled

cdef struct Occurrence:
    int tree
    int cap    # the next mark, which no new node may pass
    int layer  # the deepest
    int last_option

cdef struct Extension:
    int depth
    int label
    int support
    int first  # in `leads`; for a root, in `roots`
    int last
    int depth_end  # the first extension of the level that is less deep

# How much of each stack is in use.
cdef struct Stored:
    int images
    int layers
    int options

@cython.final
cdef class Layers:
    cdef Nodes nodes
    cdef int* roots
    cdef int* root_trees
    cdef long long work

    cdef vector[Image] images
    cdef vector[Layer] layers
    cdef vector[Option] options
    cdef Stored top
    cdef vector[int] free_at

    cdef inline int make_room(self, int tree, size_t more, size_t depth) except -1 nogil
    cdef int start_from(self, int first, int last) except -1 nogil
    cdef int follow(self, Occurrence old, int option, Extension* siblings, int depth) except -1 nogil
    cdef inline void add_image(self, int node, int start, int free) noexcept nogil
    cdef inline int close_layer(self, int first) noexcept nogil
    cdef inline int fold(self, int layer, int below, bint finishing, int base) except -1 nogil
    cdef inline void offer(self, int node, int key) noexcept nogil
    cdef inline void offer_within(self, int layer, int first, int last, bint by_label, int base) noexcept nogil
    cdef void offer_children(self, int layer) noexcept nogil

cdef int doubled(size_t size) except -1 nogil
