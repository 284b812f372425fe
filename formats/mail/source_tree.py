"""A folder of source files, as their paths and their texts."""

import codecs
import os
from collections.abc import Collection, Iterator

from orepipe.formats.io.discovery import walk
from orepipe.formats.io.source import MAX_RECORD_BYTES, Source
from orepipe.miners.core.errors import DataError

_VERSION_CONTROL = frozenset(("CVS", "RCS"))


def read_source_tree(
    folder: str, without: Collection[str] = ()
) -> tuple[list[str], Iterator[bytes]]:
    """A file is known by its path below the folder. A binary or huge one has only its name."""
    base = os.path.realpath(folder)
    left_out = {os.path.relpath(os.path.realpath(path), base) for path in without}
    prefix = len(os.path.join(folder, ""))
    files = {
        file: parts
        for file in walk(folder)
        if os.path.isfile(file)
        and file[prefix:] not in left_out
        and _VERSION_CONTROL.isdisjoint(parts := file[prefix:].split(os.sep))
    }
    if not files:
        raise DataError("the folder has no files", "give --source a source tree", file=folder)
    paths = [Source("./" + "/".join(parts)).name[2:] for parts in files.values()]
    return paths, map(_text, files)


def _text(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        content = file.readall() if os.fstat(file.fileno()).st_size <= MAX_RECORD_BYTES else b""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", "replace").encode()
    return b"" if b"\0" in content else content
