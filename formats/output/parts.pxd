cdef enum:
    LONGEST_NUMBER = 26

# A constant has only `text`. A column has one of the three kinds of value, and `text` is its
# separator.
cdef struct Part:
    const char* text
    Py_ssize_t text_size
    int* ints
    long long* longs
    double* doubles
    long long* offsets
    const char* names
    long long* name_offsets
    const char* slots
    Py_ssize_t longest_slot
    const char* missing
    bint is_column
    long long spread_items  # if the lists are cubes, the items of all their sets

cdef Part describe(object entry, bytes padded_text, Py_ssize_t rows)
cdef Py_ssize_t room_for(Part* part, Py_ssize_t rows, Py_ssize_t lines) noexcept nogil
