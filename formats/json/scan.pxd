cdef struct Text:
    const char* start
    Py_ssize_t size

cdef const char* skip_space(const char* at) noexcept nogil
cdef const char* read_whole(const char* at, long long* value) noexcept nogil
cdef const char* read_text(const char* at, Text* text) noexcept nogil
cdef const char* read_key(const char* at, Text* key) noexcept nogil
cdef const char* skip_value(const char* at, int depth) noexcept nogil
cdef bint is_text(const Text* text, const char* word, Py_ssize_t size) noexcept nogil
