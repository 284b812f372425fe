# The three shapes that the functions in use have.
ctypedef void* (*Step)(void* node) noexcept
ctypedef int (*Kind)(void* node) noexcept
ctypedef const unsigned char* (*Spelling)(void* node, size_t* size) noexcept
