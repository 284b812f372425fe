cdef extern from "<charconv>" namespace "std" nogil:
    cdef cppclass to_chars_result:
        char* ptr
    to_chars_result to_chars(char* first, char* last, double value)
    to_chars_result to_digits "std::to_chars"(char* first, char* last, long long value)
