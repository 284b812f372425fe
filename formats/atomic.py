"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from orepipe.formats.compression import split_compression, through_codec
from orepipe.miners.errors import OrepipeError

_NAME_IN_DRAFT = 50
_drafts: set[str] = set()


@contextmanager
def atomic_file(path: str, *, durable: bool = False) -> Iterator[BinaryIO]:
    """Write a draft beside `path`, compressed if its extension says so, and rename it at the end.

    On any error the old file stays as it was. `durable` also waits for the disk.
    """
    with ExitStack() as stack:
        try:
            if os.path.exists(path) and not os.path.isfile(path):
                # A device or a named pipe cannot be replaced.
                file: BinaryIO = stack.enter_context(open(path, "wb"))
            else:
                file = stack.enter_context(_draft_of(os.path.realpath(path), durable))
        except OSError as error:
            raise OrepipeError(f"cannot be written: {error.strerror}", file=path) from None
        suffix = split_compression(path)[1]
        yield stack.enter_context(through_codec(file, suffix, "wb")) if suffix else file


@contextmanager
def _draft_of(path: str, durable: bool) -> Iterator[BinaryIO]:
    import shutil

    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name[:_NAME_IN_DRAFT]}.{os.urandom(4).hex()}.tmp")
    _drafts.add(draft)
    try:
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, draft)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        _discard(draft)


def _discard(draft: str) -> None:
    with suppress(OSError):
        os.unlink(draft)
    _drafts.discard(draft)


def discard_abandoned_drafts(path: str) -> None:
    """Remove what killed runs have left. Only for the one process that may write `path`."""
    import glob

    folder, name = os.path.split(os.path.realpath(path))
    if len(name) < _NAME_IN_DRAFT:  # or the drafts of another file could look the same
        for draft in glob.glob(f"{glob.escape(os.path.join(folder, '.' + name))}.{'?' * 8}.tmp"):
            _discard(draft)


def discard_drafts() -> None:
    """For a process that must end without unwinding."""
    for draft in list(_drafts):
        _discard(draft)
