"""Files that appear whole or not at all.

A draft has no name while it is written, so the system removes it however the process ends. It gets
a hidden name only at the end, to be renamed over the old file.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

from orepipe.formats.io.compression import split_compression, through_codec
from orepipe.miners.core.errors import OrepipeError

_NAME_IN_DRAFT = 50
_MOST_LINKS = 40  # as many as Linux follows
_drafts: set[str] = set()


def descriptor_of(path: str) -> int | None:
    """The open file that a name such as /dev/stderr stands for.

    >>> descriptor_of("/dev/stderr"), descriptor_of("/dev/fd/1"), descriptor_of("/dev/null")
    (2, 1, None)
    """
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


@contextmanager
def atomic_file(path: str, *, durable: bool = False) -> Iterator[BinaryIO]:
    """Write a draft beside `path`, compressed if its extension says so, and rename it at the end.

    On any error the old file stays as it was. `durable` also waits for the disk.
    """
    with ExitStack() as stack:
        try:
            if (descriptor := descriptor_of(path)) is not None:
                # Opening it again by its name would empty a log that the shell appends to.
                file: BinaryIO = stack.enter_context(open(descriptor, "wb", closefd=False))
            elif os.path.exists(path) and not os.path.isfile(path):
                # A device or a named pipe cannot be replaced.
                file = stack.enter_context(open(path, "wb"))
            else:
                file = stack.enter_context(_draft_of(os.path.realpath(path), durable))
        except OSError as error:
            raise OrepipeError(f"cannot be written: {error.strerror}", file=path) from None
        suffix = split_compression(path)[1]
        yield stack.enter_context(through_codec(file, suffix, "wb")) if suffix else file


@contextmanager
def _draft_of(path: str, durable: bool) -> Iterator[BinaryIO]:
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{name[:_NAME_IN_DRAFT]}.{os.urandom(4).hex()}.tmp")
    _drafts.add(draft)
    try:
        with _nameless_file(draft) as file:
            _copy_mode(path, file)
            yield file
            file.flush()
            _give_name(file, draft, path, durable)
        os.replace(draft, path)
    finally:
        _discard(draft)


def _nameless_file(draft: str) -> BinaryIO:
    try:
        descriptor = os.open(os.path.dirname(draft), os.O_TMPFILE | os.O_RDWR, 0o666)
    except (AttributeError, OSError):  # only Linux has the flag, and not on every file system
        descriptor = os.open(draft, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o666)
        os.unlink(draft)
    return open(descriptor, "w+b")


def _give_name(file: BinaryIO, draft: str, path: str, durable: bool) -> None:
    """Only a file that was made with O_TMPFILE can be linked. Any other is copied."""
    if durable:
        os.fsync(file.fileno())
    try:
        # Python follows the link in /proc only if it is given a folder, which is then not used.
        os.link(f"/proc/self/fd/{file.fileno()}", draft, src_dir_fd=file.fileno())
    except OSError:
        import shutil

        file.seek(0)
        with open(draft, "xb") as copy:
            _copy_mode(path, copy)
            shutil.copyfileobj(file, copy)
            if durable:
                copy.flush()
                os.fsync(copy.fileno())


def _copy_mode(path: str, file: BinaryIO) -> None:
    with suppress(FileNotFoundError):
        os.fchmod(file.fileno(), os.stat(path).st_mode & 0o7777)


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
