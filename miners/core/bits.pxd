# 64 bits of a bitset.
ctypedef unsigned long long Word

cdef extern from *:
    void prefetch "__builtin_prefetch"(const void* address) noexcept nogil

# An item of a cube that is optional has its sign bit set (see `Cubes` in ragged.py).
cdef enum:
    ITEM_BITS = 0x7FFFFFFF
    MOST_OPTIONAL = 10  # in one cube, which keeps a batch near its intended size
