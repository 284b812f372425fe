from orepipe.formats.output.parts cimport Part
from orepipe.miners.core.bits cimport MOST_OPTIONAL

# A cube whose first line is written. For each optional item, `cuts` has where it would stand there.
cdef struct Cube:
    Part* part
    int dimensions
    int items[MOST_OPTIONAL + 1]
    char* cuts[MOST_OPTIONAL + 1]
    char* end_of_list
    Py_ssize_t sizes[1 << MOST_OPTIONAL]  # of its lines

cdef extern from "<charconv>" namespace "std" nogil:
    cdef cppclass to_chars_result:
        char* ptr
    to_chars_result to_chars(char* first, char* last, double value)
    to_chars_result to_digits "std::to_chars"(char* first, char* last, long long value)
