cimport cython
from libcpp.vector cimport vector

from orepipe.miners.trees.nodes cimport Nodes

# Every `last` is exclusive.

cdef struct Image:
    int node
    int end        # the first node after its subtree
    int open_from  # the first node that the part's last child may take
    int next_from  # the first that a further child may take

cdef struct Layer:
    int first   # in `images`
    int last
    int parent  # in `layers`; set only if some option attaches that high

cdef struct Option:
    int node
    int extension  # its number among the prefix's frequent extensions

cdef struct Offer:
    int node
    int key  # from `child_key` or `old_key`

cdef struct Occurrence:
    int tree
    int next_mark    # no new node may pass it
    int layer        # that of the prefix's last part
    int last_offer   # its offers, and later its options, start where the previous occurrence's end
    int last_option

cdef struct Extension:
    int depth  # of the new part; the root's is 0
    int label
    int support
    int first  # in the projection's `leads`; at depth 0, in `roots`
    int last
    int first_shallower  # the number of the first extension that is less deep

# How much of each stack is in use.
cdef struct Stored:
    int images
    int layers
    int options

@cython.final
cdef class Layers:
    cdef Nodes nodes
    cdef int* roots       # the nodes that a search starts from, by label and then in order
    cdef int* root_trees  # parallel to `roots`
    cdef long long work   # steps taken, by which tasks are cut

    # Stacks, with one stretch for each part of the prefix. Their sizes are capacities.
    cdef vector[Image] images
    cdef vector[Layer] layers
    cdef vector[Option] options
    cdef Stored top

    cdef vector[Offer] offers  # of the newest prefix alone
    cdef int offer_count

    # Induced only: a `next_from` for each node of one tree, and NOWHERE between calls.
    cdef vector[int] next_from_at

    cdef int start_from(self, int first, int last) except -1 nogil
    cdef int follow(self, Occurrence old, int option, Extension* extensions, int depth) except -1 nogil
    cdef inline int climb(self, Occurrence old, int first, int last, Extension* extensions, int layer, int newest) except -1 nogil

    cdef inline void fold_embedded(self, Layer old, Layer below, bint is_new_child) noexcept nogil
    cdef inline void offer_embedded(self, int layer, int first, int last, bint as_children) noexcept nogil

    cdef inline void fold_induced(self, Layer old, Layer below, bint is_new_child, int tree) noexcept nogil
    cdef inline void offer_induced(self, int layer, int first, int last, int tree) noexcept nogil
    cdef void offer_children(self, int layer) noexcept nogil

    cdef inline int child_key(self, int node) noexcept nogil
    cdef inline int old_key(self, int option) noexcept nogil
    cdef inline void offer(self, int node, int key) noexcept nogil
    cdef inline void add_image(self, int node, int open_from, int next_from) noexcept nogil
    cdef inline int close_layer(self, int first) noexcept nogil
    cdef inline int make_room(self, size_t offers, size_t images, size_t layers) except -1 nogil
    cdef int grow(self, size_t offers, size_t images, size_t layers) except -1 nogil

cdef int doubled(size_t size) except -1 nogil
