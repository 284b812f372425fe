"""Tells a file that has moved from its namesakes, by the history of their repository."""

from collections.abc import Iterable, Sequence

# The old path and the new one. An added file has no old path, and a deleted one no new path.
Change = tuple[bytes, bytes]


class History:
    """`commits` run from the newest back, each to its parent. A commit's age is its place there.

    >>> commits = [[(b"io.c", b""), (b"gc.c", b"src/gc.c")], [(b"", b"test/io.c")]]
    >>> history = History([b"src/gc.c", b"test/io.c"], commits)
    >>> history.is_same(b"gc.c", b"src/gc.c"), history.is_same(b"io.c", b"test/io.c")
    (True, False)
    """

    def __init__(self, present: Iterable[bytes], commits: Iterable[Sequence[Change]]) -> None:
        self._present = set(present)
        self._added: dict[bytes, int] = {}  # of a present file, under whatever path
        self._removed: dict[bytes, int] = {}  # of a former path, for the last time
        self._heirs: dict[bytes, set[bytes]] = {}
        becomes = {path: path for path in self._present}
        for age, changes in enumerate(commits):
            for old, heir in [(old, becomes.pop(new, None)) for old, new in changes]:
                if old and old not in self._present:
                    self._removed.setdefault(old, age)
                if old and heir:
                    becomes[old] = heir
                    self._heirs.setdefault(old, set()).add(heir)
                elif heir:
                    self._added[heir] = age

    def is_same(self, former: bytes, path: bytes) -> bool | None:
        """Whether the file that was at `former` is now at `path`. None if nothing shows it."""
        if former not in self._removed or path not in self._present:
            return None
        if former in self._heirs:
            return path in self._heirs[former]
        came_later = path in self._added and self._added[path] <= self._removed[former]
        return None if came_later else False
