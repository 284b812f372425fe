"""The names that logrotate and its like give to the older files of a log."""

import os
import re
from collections.abc import Container, Iterable

from orepipe.formats.io.compression import split_compression

# A number or a date: `.1`, `-20270102`, `_2027-01-02T03`.
_TURN = r"[._-]\d[\d._T:-]*"
_AFTER_EXTENSION = re.compile(rf"(.+)(\.[A-Za-z]+)({_TURN})")
_NUMBERED = re.compile(r"(.+)\.(\d{1,5})")


def unrotated(path: str) -> str:
    """
    >>> unrotated("logs/ev.jsonl-20270102.gz"), unrotated("ev.1.jsonl")
    ('logs/ev.jsonl', 'ev.1.jsonl')
    """
    plain = split_compression(path)[0]
    match = _AFTER_EXTENSION.fullmatch(plain)
    return match[1] + match[2] if match else plain


def stem(path: str) -> str:
    """The name without its folder and extensions, wherever its number or date stands.

    >>> stem("old/ev.jsonl.1.gz"), stem("ev.1.jsonl"), stem("ev.1")
    ('ev.1', 'ev.1', 'ev.1')
    """
    name = os.path.basename(split_compression(path)[0])
    if match := _AFTER_EXTENSION.fullmatch(name):
        return match[1] + match[3]
    return re.sub(r"\.[A-Za-z]+$", "", name)


def live_stems(path: str) -> list[str]:
    """The stems of the logs that this can be a rotated file of, the longest first.

    >>> live_stems("node-1.jsonl.2")
    ['node-1', 'node']
    """
    name = stem(path)
    cuts = reversed(range(1, len(name)))
    return [name[:cut] for cut in cuts if name[cut] in "._-" and re.fullmatch(_TURN, name[cut:])]


def numbered(path: str) -> tuple[str, int]:
    """The log's stem and the file's number, which each rotation raises. With none, it is -1."""
    match = _NUMBERED.fullmatch(name := stem(path))
    return (match[1], int(match[2])) if match else (name, -1)


def is_compressed(path: str) -> bool:
    return bool(split_compression(path)[1])


def is_old(path: str) -> bool:
    """Whether the name is one that each rotation gives to another file."""
    return numbered(path)[1] >= 0


def is_turned(path: str) -> bool:
    """Whether it has a number or a date after its extension, as logrotate gives them."""
    return unrotated(path) != split_compression(path)[0]


def relations(path: str, other: str, logs: Container[str]) -> set[str]:
    """How a name stands to another, where `logs` are the stems of all known files.

    >>> sorted(relations("old/ev.jsonl.2.gz", "ev.jsonl.1", {"ev"}))
    ['compressed', 'kin', 'rotated']
    """
    names = os.path.basename(path), os.path.basename(other)
    plain, other_plain = (split_compression(name)[0] for name in names)
    compressed = is_compressed(path) and not is_compressed(other)
    (log, number), (other_log, other_number) = numbered(path), numbered(other)
    # A file that only gets a higher number keeps its inode, and needs no telling by name.
    is_delayed = compressed and log == other_log and number > other_number >= 0
    families = ({stem(each), *live_stems(each)} for each in names)
    facts = {
        "same-path": path == other,
        "same-name": names[0] == names[1],
        "packed": plain == other_plain and names[0] != names[1],
        "rotated": is_delayed or stem(other) in live_stems(path),
        "kin": any(each in logs for each in set.intersection(*families)),
        "series": names[0] != names[1] and len({re.sub(r"\d+", "0", each) for each in names}) == 1,
        "compressed": compressed,
    }
    return {fact for fact, holds in facts.items() if holds}


def oldest_first(paths: Iterable[str]) -> list[str]:
    """The same order, except that a log's rotated files come just before it.

    >>> oldest_first(["a.csv", "ev.jsonl", "ev.jsonl.1", "ev.jsonl.2.gz", "p.1.csv", "p.2.csv"])
    ['a.csv', 'ev.jsonl.2.gz', 'ev.jsonl.1', 'ev.jsonl', 'p.1.csv', 'p.2.csv']
    """
    places = {path: place for place, path in enumerate(paths)}
    logs = {stem(path): place for path, place in places.items()}

    def age(path: str) -> tuple[int, bool, int]:
        live = [logs[name] for name in live_stems(path) if name in logs]
        return (live[0], False, -numbered(path)[1]) if live else (logs[stem(path)], True, 0)

    return sorted(places, key=age)
