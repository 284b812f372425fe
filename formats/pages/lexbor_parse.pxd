# The shapes of the functions in use. A status of 0 means success.
ctypedef void* (*Create)() noexcept
ctypedef void* (*Step)(void* owner) noexcept
ctypedef void (*Clean)(void* owner) noexcept
ctypedef void (*Switch)(void* owner, unsigned char is_on) noexcept
ctypedef unsigned int (*Stage)(void* parser) noexcept
ctypedef unsigned int (*Prepare)(void* parser, void* document) noexcept
ctypedef unsigned int (*Feed)(void* parser, const char* html, size_t size) noexcept
ctypedef void* (*Place)(void* builder, void* target, int* position) noexcept
ctypedef void* (*Malloc)(size_t size) noexcept
ctypedef void* (*Realloc)(void* block, size_t size) noexcept
ctypedef void* (*Calloc)(size_t count, size_t size) noexcept
ctypedef void (*Free)(void* block) noexcept
ctypedef unsigned int (*Setup)(Malloc, Realloc, Calloc, Free) noexcept

cdef extern from "Python.h":
    void* PyMem_RawMalloc(size_t size)
    void* PyMem_RawRealloc(void* block, size_t size)
    void* PyMem_RawCalloc(size_t count, size_t size)
    void PyMem_RawFree(void* block) noexcept

cdef void* symbol(bytes name) except NULL
