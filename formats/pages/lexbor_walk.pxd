# The shapes of the functions in use.
ctypedef int (*Kind)(void* node) noexcept
ctypedef const unsigned char* (*Spelling)(void* node, size_t* size) noexcept
