from libcpp.vector cimport vector

from orepipe.miners.core.bits cimport Word

cdef enum Goal:
    ALL, CLOSED, MAXIMAL

cdef enum Form:
    LISTS, BITSETS, MASKS

cdef struct Column:
    int item
    int place  # which of the node's lists, bitsets or mask bits holds its rows
    long long support

cdef struct MergedRow:
    Word mask
    long long weight

cdef struct Node:
    vector[int] itemset
    long long support
    vector[Column] columns
    int candidates
    int first_child  # those before it need no visit
    int width  # candidates and guards together
    Form form
    int rows
    vector[int] weights
    # LISTS
    vector[int] cells
    vector[long long] row_starts
    vector[int] occurrences
    vector[long long] occurrence_starts
    vector[int] prefixes  # of sorted rows: for each occurrence, the cells before it in its row
    # BITSETS
    vector[Word] bits
    int words
    vector[Word*] borrowed  # further guards, whose bitsets are those of nodes up the path
    # With weights: those of the nearest node, up the path, that has numbered the rows.
    int* row_weights
    Word* heavy  # the rows that weigh more than the lightest; NULL without weights
    vector[Word] heavy_rows
    # MASKS
    vector[MergedRow] merged
    Word common  # the bits of the columns that have joined the itemset

cdef struct Search:
    Goal goal
    bint is_weighted
    size_t largest  # the most items that a result may have
    long long lightest  # the least weight of a row
    long long min_count
    long long least  # rarer nodes are passed over; above `min_count` only for the best maximal sets
    bint only_counts  # the children of the new node are leaves, so it needs no rows
    bint is_shallow  # its grandchildren are leaves
    long long work  # steps taken: a clock that reads the same on every machine
    vector[int] added  # what the newest node has that its parent lacks
    size_t most_added  # past this many, an item that is in all of the rows stays a candidate
    # Scratch space
    vector[long long] counts
    vector[int] frequent
    vector[int] places
    vector[int] gathered, ends
    vector[unsigned char] marks
    vector[Word] tallies, spare, within, narrowed
    Word* cover  # the newest node's rows, among those of a parent in bitset form

cdef int sort_candidates(Node* node) except -1 nogil
cdef int extend_itemset(Search* search, Node* parent, Node* child) except -1 nogil
