# 64 bits of a bitset.
ctypedef unsigned long long Word
