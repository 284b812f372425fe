# cython: language_level=3
"""Flat arrays into and out of kernels, with neither NumPy's import time nor a memoryview.

A pointer is valid for as long as its owner lives and keeps its size.
"""

from array import array
from typing import Any

import cython
from cython.cimports.cpython.buffer import (
    PyBUF_C_CONTIGUOUS,
    PyBUF_FORMAT,
    PyBUF_READ,
    PyBuffer_Release,
    PyObject_GetBuffer,
)
from cython.cimports.cpython.memoryview import PyMemoryView_FromMemory


def address(buffer: Any, typecodes: str, itemsize: cython.Py_ssize_t) -> cython.p_void:
    view = cython.declare(cython.Py_buffer)
    PyObject_GetBuffer(buffer, cython.address(view), PyBUF_C_CONTIGUOUS | PyBUF_FORMAT)
    fits = view.itemsize == itemsize and view.format.decode() in typecodes
    start: cython.p_void = view.buf
    PyBuffer_Release(cython.address(view))
    if not fits:
        raise TypeError(f"expected an array of {itemsize}-byte items of type {typecodes[0]!r}")
    return start


def line_feeds(data: bytes) -> int:
    """The compiler makes this several times as fast as `bytes.count`."""
    start: cython.p_const_char = data
    count: cython.uint = 0
    at: cython.Py_ssize_t
    for at in range(len(data)):
        count += start[at] == 10
    return count


def ints(buffer: Any) -> cython.p_int:
    return cython.cast(cython.p_int, address(buffer, "il", 4))


def longs(buffer: Any) -> cython.p_longlong:
    return cython.cast(cython.p_longlong, address(buffer, "ql", 8))


def doubles(buffer: Any) -> cython.p_double:
    return cython.cast(cython.p_double, address(buffer, "d", 8))


def copied(typecode: str, start: Any, size: cython.size_t) -> Any:
    result = array(typecode)
    if size:
        result.frombytes(
            PyMemoryView_FromMemory(cython.cast(cython.p_char, start), size, PyBUF_READ)
        )
    return result


def int_array(values: Any) -> Any:
    return copied("i", values.data(), values.size() * 4)


def long_array(values: Any) -> Any:
    return copied("q", values.data(), values.size() * 8)


def double_array(values: Any) -> Any:
    return copied("d", values.data(), values.size() * 8)
