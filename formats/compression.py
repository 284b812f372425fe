"""gz, bz2, xz and zst files, told by their extension."""

import sys
from importlib import import_module
from typing import BinaryIO

_MODULES = {
    ".gz": "gzip",
    ".bz2": "bz2",
    ".xz": "lzma",
    ".zst": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}


def split_compression(path: str) -> tuple[str, str]:
    """
    >>> split_compression("a.jsonl.GZ"), split_compression("a.jsonl")
    (('a.jsonl', '.gz'), ('a.jsonl', ''))
    """
    stem, dot, ending = path.rpartition(".")
    suffix = dot + ending.lower()
    return (stem, suffix) if suffix in _MODULES else (path, "")


def through_codec(file: BinaryIO, suffix: str, mode: str) -> BinaryIO:
    """Closing the result leaves `file` open."""
    module = import_module(_MODULES[suffix])
    if suffix == ".gz":
        # Without a name and a time in the header, equal results are equal bytes.
        return module.GzipFile(filename="", mode=mode, compresslevel=6, fileobj=file, mtime=0)
    return module.open(file, mode)
