"""Tells whether small files still start as they did, however their rows would now be read."""

from collections.abc import Sequence
from hashlib import blake2b

from orepipe.formats.io.source import MIB, Source
from orepipe.miners.core.errors import OrepipeError

# So much is read of each file, and so many files are looked at.
MOST_BYTES, MOST_FILES = MIB // 4, 200

# The size and the digest of each file.
Starts = list[tuple[int, str]]


class FirstBytes:
    """The first bytes of the files, unpacked. A pipe has none, since it cannot be read again."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._heads = [
            _head(source) if source.is_file and at < MOST_FILES else None
            for at, source in enumerate(sources)
        ]

    def starts(self) -> Starts | None:
        """None unless all files are small."""
        heads = [head for head in self._heads if head is not None and len(head) <= MOST_BYTES]
        if len(heads) < len(self._heads):
            return None
        return [(len(head), _digest(head)) for head in heads if head]

    def hold(self, starts: Starts) -> bool:
        """Whether each earlier file is the start of one of these, under any name."""
        heads = [head for head in self._heads if head]
        for size, digest in sorted(starts, reverse=True):
            head = next((head for head in heads if _digest(head[:size]) == digest), None)
            if head is None:
                return False
            heads.remove(head)
        return True


def _head(source: Source) -> bytes | None:
    head = b""
    try:
        with source.open() as file:
            while len(head) <= MOST_BYTES and (part := file.read(MOST_BYTES + 1 - len(head))):
                head += part
    except (OrepipeError, OSError):  # its reader says why
        return None
    return head


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()
