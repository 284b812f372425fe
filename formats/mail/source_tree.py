"""A folder of source files, as an index of their names and lines."""

import os
from pathlib import PurePath

from orepipe.formats.discovery import walk
from orepipe.formats.source import MAX_RECORD_BYTES, Source
from orepipe.miners.errors import DataError
from orepipe.miners.mail.evidence import SourceIndex

_VERSION_CONTROL = frozenset(("CVS", "RCS"))


def read_source_tree(folder: str) -> SourceIndex:
    """A file is known by its path below the folder. A binary or huge one has only its name."""
    prefix = len(os.path.join(folder, ""))
    files = {
        file: parts
        for file in walk(folder)
        if os.path.isfile(file)
        and _VERSION_CONTROL.isdisjoint(parts := PurePath(file[prefix:]).parts)
    }
    if not files:
        raise DataError("the folder has no files", "give --source a source tree", file=folder)
    paths = [Source("./" + "/".join(parts)).name[2:] for parts in files.values()]
    return SourceIndex(paths, map(_text, files))


def _text(path: str) -> bytes:
    if os.path.getsize(path) > MAX_RECORD_BYTES:
        return b""
    with open(path, "rb") as file:
        content = file.read()
    return b"" if b"\0" in content else content
