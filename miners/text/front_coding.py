# cython: language_level=3
"""Reads a front-coded dictionary, as simplemma stores them.

After `HEADER` comes the number of entries, and then the entries in the order of their keys. Each
has the length of the start that its key shares with the one before, and the rest of the key. Then
one byte says how much of the key's end to cut for the value, and the rest of the value follows.
Numbers are varints, and a text follows its length.
"""

import cython
from cython.cimports.libcpp.algorithm import lower_bound
from cython.cimports.libcpp.string import string
from cython.cimports.libcpp.vector import vector

# The last byte says that the keys are not reversed.
HEADER = b"SMFC1\0"
# In place of a cut: the value is the previous one, or it shares nothing with the key.
SAME_VALUE = cython.declare(cython.uchar, 254)
WHOLE_VALUE = cython.declare(cython.uchar, 255)


@cython.final
@cython.cclass
class FrontCoded:
    r"""
    >>> words = FrontCoded(HEADER + b"\2" + b"\0\4mice\3\4ouse" + b"\2\1x\0\0")
    >>> words.get("mice"), words.get("mix"), words.get("mi")
    ('mouse', 'mix', None)
    """

    data: string
    position: cython.size_t
    keys: vector[string]
    values: vector[string]

    def __init__(self, data: bytes) -> None:
        self.data, self.position = data, len(HEADER)
        count: cython.size_t = self.number()
        self.keys.reserve(count)
        self.values.reserve(count)
        key = cython.declare(string)
        value = cython.declare(string)
        while self.keys.size() < count:
            key.resize(self.number())
            key.append(self.text())
            cut: cython.uchar = self.byte()
            if cut != SAME_VALUE:
                value = key.substr(0, 0 if cut == WHOLE_VALUE else key.size() - cut)
                value.append(self.text())
            self.keys.push_back(key)
            self.values.push_back(value)

    def get(self, word: str) -> str | None:
        key = cython.declare(string, word.encode())
        at: cython.size_t = lower_bound(self.keys.begin(), self.keys.end(), key) - self.keys.begin()
        if at < self.keys.size() and self.keys[at] == key:
            return self.values[at].decode("utf-8")
        return None

    @cython.cfunc
    def byte(self) -> cython.int:
        self.position += 1
        return cython.cast(cython.uchar, self.data.at(self.position - 1))

    @cython.cfunc
    def number(self) -> cython.size_t:
        low: cython.int = self.byte()
        return low if low < 128 else low - 128 + 128 * self.number()

    @cython.cfunc
    def text(self) -> string:
        size: cython.size_t = self.number()
        self.position += size
        return self.data.substr(self.position - size, size)
