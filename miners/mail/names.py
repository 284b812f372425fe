"""Finds the names of source files in text, and tells which file each means."""

import re
import string
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from orepipe.miners.mail.history import History
from orepipe.miners.mail.markdown import may_hide_names, unmarked
from orepipe.miners.mail.name_filter import find_tails, make_filter

_TAIL = re.compile(rb"(?<!\w)(?:\w*\.)?\w+\Z")
_PART_OF_EARLIER_WORD = re.compile(rb"(?:\w-?|(?<!\.)\.)\Z")
# A backup's name, as patches have it, stands for the file.
_PART_OF_LATER_WORD = re.compile(rb"\.(?!(?:orig|old|new|bak|rej)\b)\w|\+\+|@")
_PATH_LETTERS = (string.ascii_letters + string.digits + "_.+-~/\\").encode()
_LONGEST_FOLDER = 400
# Before a path, this says that it starts at the repository's top. An excerpt takes it for a space.
TOP_FOLDER = "\x1f"
_TOP = TOP_FOLDER.encode()
# So do these, before and after a path in one of git's patches.
_BEFORE_TOP = _TOP, b"\n rename ", b"\nrename from ", b"\nrename to ", b" 100644 ", b" 100755 "
_DIFFSTAT = re.compile(rb" +\| +(?:\d+(?: [+-]*)?\n|Bin )")
# What comes before these says where a package is installed, and nothing about its source tree.
_INSTALLED = re.compile(rb".*/(?:(?:site|dist)-packages|node_modules)(?=/)")


class Mention(NamedTuple):
    """`files` could be meant. Unless `is_sure`, something else in the mail must bear one out."""

    start: int
    files: Sequence[int]
    is_sure: bool


class Checkout(NamedTuple):
    """A source tree's folders below the top of its repository, and the files outside it."""

    folders: list[bytes]
    others: Collection[bytes]
    history: History


class _Meaning(NamedTuple):
    """`ruled_out` fit the path, but are namesakes of the file that it once had."""

    files: list[int]
    is_sure: bool
    ruled_out: Collection[int] = ()


class Names:
    """
    >>> names = Names(["a/util.c", "lib/util.c", "main.c"])
    >>> [(m.files, m.is_sure) for m in names.find(b"main.c calls util.c, or src/lib/util.c")]
    [([2], True), ([0, 1], False), ([1], True)]
    """

    def __init__(self, paths: Sequence[str], checkout: Checkout | None = None) -> None:
        self._checkout = checkout
        self._folders: list[list[bytes]] = []
        self._files: dict[bytes, list[int]] = defaultdict(list)
        self._by_tail: dict[bytes, list[bytes]] = defaultdict(list)
        # By a file's name, the folders above it that have other letters, such as `[id]`.
        self._odd_folders: dict[bytes, set[bytes]] = defaultdict(set)
        for file, path in enumerate(paths):
            *folders, name = path.encode().split(b"/")
            self._folders.append(folders)
            self._files[name].append(file)
            if odd := [folder for folder in folders if folder.strip(_PATH_LETTERS)]:
                self._odd_folders[name].update(odd)
        for name in sorted(self._files, key=len, reverse=True):
            if tail := _TAIL.search(name):
                self._by_tail[tail[0]].append(name)
        self._filter = make_filter(self._by_tail)
        self._meanings: dict[tuple[bytes, bytes], _Meaning] = {}

    def find(self, text: bytes) -> list[Mention]:
        r"""Reads the text as it stands and as Markdown, since `a\_b.py` may be a path or a name.

        Where both readings find a name, the sure one counts, and then the longer.
        """
        tails = find_tails(self._filter, text)
        found = dict(self._find(text, tails)) if tails else {}
        if not may_hide_names(text, tails):
            return list(found.values())
        plain, gaps = unmarked(text)
        for end, (start, files, is_sure) in self._find(plain, find_tails(self._filter, plain)):
            start, end = start + bisect_right(gaps, start), end + bisect_right(gaps, end - 1)
            rival = found.get(end)
            if not rival or (is_sure, -start) > (rival.is_sure, -rival.start):
                found[end] = Mention(start, files, is_sure)
        return [found[end] for end in sorted(found)]

    def _find(self, text: bytes, tails: list[tuple[int, int]]) -> Iterator[tuple[int, Mention]]:
        """Each with its end. Beside the path of a file that is gone, its bare name may mean it."""
        found = list(self._meanings_in(text, tails))
        doubted = {file for *_, meaning in found for file in meaning.ruled_out}
        for start, end, is_bare, (files, is_sure, _) in found:
            if files:
                yield end, Mention(start, files, is_sure and not (is_bare and files[0] in doubted))

    def _meanings_in(
        self, text: bytes, tails: list[tuple[int, int]]
    ) -> Iterator[tuple[int, int, bool, _Meaning]]:
        for tail_start, end in tails:
            for name in self._by_tail.get(text[tail_start:end], ()):
                start = end - len(name)
                if text.endswith(name, 0, end) and _stands_alone(text, start, end):
                    folder = _folder_before(text, start, self._odd_folders.get(name, ()))
                    key = _TOP + folder.lstrip(_TOP) if _DIFFSTAT.match(text, end) else folder, name
                    if key not in self._meanings:
                        self._meanings[key] = self._meaning(*key)
                    yield start, end, not key[0], self._meanings[key]
                    break

    def _meaning(self, folder: bytes, name: bytes) -> _Meaning:
        """The files that fit the path best, and whether it surely means the one."""
        files = self._files[name]
        is_from_top = folder.startswith(_TOP)
        path = _INSTALLED.sub(b"", b"/" + folder.removeprefix(_TOP).replace(b"\\", b"/"), 1)
        written = [part for part in path.split(b"/") if part.strip(b".")]
        if written and b"." in written[-1] and written[-1] in self._files:
            written = []  # "this.c/that.c" lists two files
        whole = [file for file in files if self._folders[file] == written]
        if not (written or is_from_top) and b"." not in name:
            # A bare word is as likely a macro, a command or someone else's README.
            is_sure = bool(whole) and len(files) == 1
            return _Meaning([] if _is_ordinary_word(name) else files, is_sure)
        if written[:1] in ([b"a"], [b"b"]) and not (whole or is_from_top):  # as a patch has them
            written, is_from_top = written[1:], True
            whole = [file for file in files if self._folders[file] == written]
        if is_from_top and self._checkout and self._checkout.folders:
            above, others, _ = self._checkout
            if b"/".join([*written, name]) in others:
                return _Meaning([], False)
            # The end of a path is enough: git may shorten it, or the folder may have moved down.
            full = {file: [*above, *self._folders[file]] for file in files}
            files = [file for file in files if _shared_end(full[file], written) == len(written)]
            whole = [file for file in files if full[file] == written] or whole
            return self._by_history(written, name, whole or files, len(whole or files) == 1)
        if whole and folder:
            return _Meaning(whole, True)
        shared = {file: _shared_end(self._folders[file], written) for file in files}
        most = max(shared.values())
        best = [file for file in files if shared[file] == most]
        fits = most == min(len(written), len(self._folders[best[0]]))
        # The top folder fits any path, which is too little to tell namesakes apart.
        is_sure = len(best) == 1 and fits and (most > 0 or len(files) == 1)
        if most == len(written) and not is_from_top:  # it may be the end of a present path
            return _Meaning(best, is_sure)
        return self._by_history(written, name, best, is_sure)

    def _by_history(
        self, written: list[bytes], name: bytes, files: list[int], is_sure: bool
    ) -> _Meaning:
        """Without the files that are known to be others than the one that had this path."""
        if not self._checkout:
            return _Meaning(files, is_sure)
        above, _, history = self._checkout
        former = b"/".join([*written, name])
        paths = {file: b"/".join([*above, *self._folders[file], name]) for file in files}
        verdicts = {file: history.is_same(former, paths[file]) for file in files}
        kept = [file for file in files if verdicts[file] is not False]
        has_moved = len(kept) == 1 and bool(verdicts[kept[0]])
        return _Meaning(kept, is_sure or has_moved, set(files).difference(kept))


def _stands_alone(text: bytes, start: int, end: int) -> bool:
    return not (
        _PART_OF_EARLIER_WORD.search(text, max(0, start - 2), start)
        or _PART_OF_LATER_WORD.match(text, end)
    )


def _folder_before(text: bytes, start: int, odd_folders: Collection[bytes]) -> bytes:
    before = text[max(0, start - _LONGEST_FOLDER) : start]
    if not before.endswith((b"/", b"\\")):
        return _TOP * before.endswith(_BEFORE_TOP)
    begin = len(before.rstrip(_PATH_LETTERS))
    while odd_folders:
        end = before.replace(b"\\", b"/").index(b"/", begin)
        size = max((len(it) for it in odd_folders if before.endswith(it, 0, end)), default=0)
        if end - size >= begin:
            break
        begin = len(before[: end - size].rstrip(_PATH_LETTERS))
    return _TOP * before.endswith(_BEFORE_TOP, 0, begin) + before[begin:].lstrip(b"+-")


def _is_ordinary_word(name: bytes) -> bool:
    """`config` and `Changes` are, but `README` and `Makefile` are not."""
    return name.isalpha() and (name.islower() or name.istitle()) and not name[1:].endswith(b"file")


def _shared_end(one: list[bytes], other: list[bytes]) -> int:
    size = 0
    while size < min(len(one), len(other)) and one[-1 - size] == other[-1 - size]:
        size += 1
    return size
