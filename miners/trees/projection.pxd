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

cdef struct Lead:
    int occurrence
    int option  # its first for the extension

cdef struct Extension:
    int depth
    int label
    int support
    int first  # in `leads`; for a root, in `roots`
    int last
    int depth_end  # the first extension of the level that is less deep

cdef struct Tally:
    int occurrence  # the last one counted
    int weight
    int occurrences
    int extension

# How much of each stack is in use.
cdef struct Tops:
    int images
    int layers
    int options
    int occurrences
    int leads
    int extensions

cdef struct Level:
    Tops bottom
    int depth

cdef enum Wanted:
    EVERYTHING
    SUPPORTS  # the extensions will not be entered
    WAY_TO_MARKS

@cython.final
cdef class Projection:
    cdef object reduced
    cdef Nodes nodes
    cdef int* roots
    cdef int* root_trees
    cdef long long work

    cdef vector[Image] images
    cdef vector[Layer] layers
    cdef vector[Option] options
    cdef vector[Occurrence] occurrences
    cdef vector[Lead] leads
    cdef vector[Extension] extensions
    cdef vector[Level] levels
    cdef Tops top

    cdef vector[Tally] tallies
    cdef vector[int] keys
    cdef vector[int] free_at
    cdef int key_count
    cdef int heaviest
    cdef int counted

    cdef int extension_count(self) noexcept nogil
    cdef Extension extension(self, int index) noexcept nogil
    cdef int holders(self, int index, vector[int]& trees) except -1 nogil
    cdef int enter(self, int index, Wanted wanted) except -1 nogil
    cdef void leave(self) noexcept nogil

    cdef inline int make_room(self, int tree, int options, int depth) except -1 nogil
    cdef int start_from(self, int first, int last) except -1 nogil
    cdef inline int follow(self, Lead lead, int index, Extension* siblings, int depth) except -1 nogil
    cdef inline void add_image(self, int node, int start, int free) noexcept nogil
    cdef inline int close_layer(self, int first) noexcept nogil
    cdef inline int fold(self, int layer, int below, bint finishing, int base) except -1 nogil
    cdef inline void offer(self, int node, int key) noexcept nogil
    cdef inline void offer_within(self, int layer, int first, int last, bint by_label, int base) noexcept nogil
    cdef void offer_children(self, int layer) noexcept nogil
    cdef inline void count(self, int first, int tree, int cap, int layer, Wanted wanted) noexcept nogil
    cdef int settle(self, int siblings, Wanted wanted) except -1 nogil
    cdef void lead_to_options(self) noexcept nogil
