"""Shorthands for reading sets from a file with given content."""

import pytest

from orepipe.formats.io.source import Source
from orepipe.formats.sets.reader import SET_FORMATS, read_sets
from orepipe.miners.core.errors import DataError


def saved(folder, name, content, format=None, skip=None):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Source(str(path), format or SET_FORMATS.of(str(path)), skip=skip)


def read(folder, name, content, format=None, **options):
    return read_sets([saved(folder, name, content, format)], **options)


def sets_of(folder, name, content, format=None, **options):
    return list(read(folder, name, content, format, **options).sets())


def refusal(folder, name, content, format=None, **options):
    with pytest.raises(DataError) as caught:
        read(folder, name, content, format, **options)
    return str(caught.value)
