"""From the paths that a user names to sources, each with its format."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from orepipe.formats.io.compression import split_compression
from orepipe.formats.io.rotation import oldest_first, unrotated
from orepipe.miners.core.errors import DataError

JSONL_EXTENSIONS = (".jsonl", ".ndjson", ".json")
# The command words this otherwise if --from was given.
NAME_THE_FORMAT = "if this is another format, name it with --from"


def extension(path: str) -> str:
    """
    >>> extension("pages/A.HTML.gz")
    '.html'
    """
    return os.path.splitext(split_compression(path)[0])[1].lower()


class Formats(NamedTuple):
    """The formats of one kind of input, each with its file extensions.

    `in_folders` are the ones taken from a folder when none is named (by default all), and
    `other_files` is assumed for a file whose extension says nothing. Pipes hold `piped`. With
    `are_logs`, a rotated name such as `a.jsonl.1` has the extension of its log, as it has for the
    `server_logs`, whose folders also hold error logs to pass over. For a format that is named,
    `when_named` may have other groups of extensions, of which a folder yields the first it has.
    Input that `is_plain_text` may have any extension, so a user is told if most files are not read.
    """

    extensions: Mapping[str, tuple[str, ...]]
    in_folders: Collection[str] | None = None
    other_files: str = "jsonl"
    piped: str = "jsonl"
    are_logs: bool = False
    server_logs: Collection[str] = ()
    when_named: Mapping[str, Sequence[tuple[str, ...]]] = {}
    is_plain_text: bool = False

    def of(self, path: str) -> str:
        suffix = extension(unrotated(path))
        for name, suffixes in self.extensions.items():
            if suffix in suffixes:
                return name
        return self.other_files if path != "-" and os.path.isfile(path) else self.piped

    def find(
        self, path: str, named: str | None = None, *, without: Collection[str] = ()
    ) -> Iterator[tuple[str, str]]:
        """The path with its format, or those of the files in the folder, in a fixed order.

        A folder never yields the files `without`, which are those that the run itself writes.
        """
        if path == "-" or not os.path.isdir(path):
            yield path, named or self.of(path)
            return
        is_server = named in self.server_logs
        if is_server and not self.are_logs:
            yield from self._replace(are_logs=True).find(path, named, without=without)
            return
        names = [named] if named else self.in_folders or self.extensions
        wanted = dict.fromkeys(suffix for name in names for suffix in self.extensions[name])
        own = set(map(inode, without)) - {None}
        if groups := self.when_named.get(named or ""):
            held = {self._extension(it) for it in walk(path) if not own or inode(it) not in own}
            wanted = dict.fromkeys(next(filter(held.intersection, groups), sum(groups, ())))
        seen = found = False
        for file in oldest_first(walk(path)) if self.are_logs else walk(path):
            if own and inode(file) in own:
                continue
            seen = True
            if self._extension(file) in wanted and not (is_server and _is_error_log(file)):
                found = True
                yield file, named or self.of(file)
        if seen and not found:
            helps = self.when_named or any(map(self._knows, map(self._extension, walk(path))))
            raise DataError(
                f"the folder has no file that ends in {', '.join(wanted)}",
                "name the files themselves"
                + (", or their format with --from" if helps and not named else ""),
                file=path,
            )

    def passed_over(self, path: str, taken: int) -> str | None:
        """A note, if a folder that gave so many files has more than that of one unknown kind."""
        if not self.is_plain_text or path == "-" or not os.path.isdir(path):
            return None
        others = [suffix for suffix in map(extension, walk(path)) if not self._knows(suffix)]
        for suffix, count in Counter(others).most_common(1):
            if count > taken:
                kind = f"that end in {suffix}" if suffix else "with no extension"
                fix = "if they are text, name them, with --from text"
                return f"{path}: {count:,} files {kind} are not read; {fix}"
        return None

    def _knows(self, suffix: str) -> bool:
        return any(suffix in suffixes for suffixes in self.extensions.values())

    def _extension(self, path: str) -> str:
        return extension(unrotated(path) if self.are_logs else path)


def _is_error_log(path: str) -> bool:
    name = os.path.basename(path)
    return "error" in name and "access" not in name


def inode(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def walk(folder: str) -> Iterator[str]:
    """Files at any depth, sorted by name. Hidden entries and links to folders are passed over."""
    with os.scandir(folder) as scan:
        entries = sorted(
            (entry.name, entry.is_dir(follow_symlinks=False))
            for entry in scan
            if not entry.name.startswith((".", "~$"))  # the second is Excel's lock on a workbook
            and not (entry.is_symlink() and entry.is_dir())
        )
    for name, is_folder in entries:
        path = os.path.join(folder, name)
        if is_folder:
            yield from walk(path)
        else:
            yield path
