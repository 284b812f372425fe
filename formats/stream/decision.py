"""Decides which rows of each file are new, from what is known of pairs.

A pair is a file and a bookmark, or a file and another file that it may be a copy of. Its facts are
words, which `evidence.py` finds:

| The file's rows | |
|---|---|
| equal, longer | are just the bookmark's, or those and more |
| shorter | end early, and agree with the bookmark as far as can be checked |
| edited | differ from the bookmark's, but have a long run of them |
| twin, part | are just those of the other file, or only its first ones |
| varied | are, where the two agree, too diverse to agree by chance |

| Its name | |
|---|---|
| same-path, same-name | is the other's, with its folder or without |
| packed | is the other's, but for compression |
| rotated | is one that rotation gives to the other |
| kin | is of the same log as the other's, whichever is older |
| series | is the other's but for its digits |
| compressed | is that of a compressed file, and the other's is not |

| Its inode and time | |
|---|---|
| same-inode, same-file | The inode is the bookmark's; and surely it was not reused. |
| reused-inode | The system says that it was. |
| same-time, older | It was last changed when the other was, or earlier. |
| cut-short | It is compressed, and not written to its end. |
| lost | The bookmark's file had already gone from its path in an earlier run. |
| bookmarked | The other file is unchanged since it was counted. |
| succeeded | The other file has started afresh, and this one has what was counted there. |
| repeated | The other file is new, and a further rotated file has the same rows. |
"""

from collections.abc import Hashable, Iterable
from enum import Enum
from typing import Generic, NamedTuple, TypeVar

File = TypeVar("File", bound=Hashable)
Other = TypeVar("Other", bound=Hashable)


class Action(Enum):
    GO_ON = "takes the bookmark, and is read from there"
    BRANCH = "is read from a copy of the bookmark"
    PASS = "takes the bookmark, and has no new rows"
    WAIT = "is a copy: it is not read, and is judged again in the next run"
    COUNT = "is read from its start"
    REFUSE = "ends the run"


class Rule(NamedTuple):
    """All of `facts` must hold: `a|b` is either, and `-a` is not. A guess has a `note`."""

    facts: str
    action: Action
    note: str = ""

    def holds(self, facts: frozenset[str]) -> bool:
        return all(
            term[1:] not in facts if term[0] == "-" else not facts.isdisjoint(term.split("|"))
            for term in self.facts.split()
        )


GO_ON, BRANCH, PASS, WAIT, COUNT, REFUSE = Action
_SAME = "starts with the rows that were counted from {other}, so those are not counted again"
_COPY = "has only rows that {other} starts with, so it is taken for a copy and not counted"
_AGAIN = "starts with the same rows as {other}, but is taken for another file and counted whole"

# The surest evidence comes first. A file that no rule fits is counted from its start.
RULES = (
    # Renamed.
    Rule("equal|longer same-file -same-path", GO_ON),
    # Seen beside its original, while it is being compressed or copied.
    Rule("twin|part packed compressed|bookmarked", WAIT),
    Rule("twin|part cut-short", WAIT, "is not written to its end, and is left for the next run"),
    Rule("part rotated varied -succeeded", WAIT),
    Rule("part rotated -succeeded", WAIT, _COPY),
    Rule("twin rotated -older -succeeded -repeated", WAIT, _COPY),
    # Rotated. This comes before growth in place, since copytruncate keeps the inode for a new log.
    Rule("equal|longer packed compressed -lost", GO_ON),
    Rule("equal|longer rotated -lost", GO_ON),
    Rule("equal same-time -series", GO_ON),
    # Grown, in place or by being written anew.
    Rule("equal|longer same-path same-inode -lost", GO_ON),
    Rule("longer varied same-name|same-inode -reused-inode -lost", GO_ON),
    Rule("equal|longer varied rotated", GO_ON),
    Rule("equal same-name reused-inode", COUNT, _AGAIN),
    Rule("equal|longer varied same-name", GO_ON, _SAME),
    Rule("equal|longer rotated|packed", GO_ON, _SAME),
    Rule("longer same-inode -kin", GO_ON, _SAME),
    # copytruncate drops what is written between its two steps, which a run may have counted.
    Rule("shorter varied rotated -lost", PASS),
    Rule("edited same-name|same-file|rotated|packed -lost", REFUSE),
    # Under a name that says nothing.
    Rule("part varied -kin", WAIT, _COPY),
    Rule("longer varied -kin", GO_ON, _SAME),
    Rule("longer varied -kin", BRANCH, _SAME),
    Rule("equal varied compressed -kin -series", GO_ON, _SAME),
    Rule("shorter varied -kin", COUNT, _AGAIN),
    Rule("twin rotated -older -succeeded", COUNT, _AGAIN),
    Rule("equal|twin -kin -series -reused-inode", COUNT, _AGAIN),
    Rule("longer -kin -series -reused-inode", COUNT, _AGAIN),
)


class Pair(NamedTuple, Generic[File, Other]):
    """`rows` is the number of rows in which the two agree."""

    file: File
    other: Other
    facts: frozenset[str]
    rows: int = 0


def decide(
    pairs: Iterable[Pair[File, Other]], taken: Iterable[Other] = ()
) -> dict[File, tuple[Rule, Other]]:
    """The rule for each file that one fits. No bookmark goes to two files, or is one of `taken`.

    Where two files start with a bookmark's rows, the total is the same whichever of them gets it.

    >>> facts = frozenset(("longer", "same-path", "same-inode"))
    >>> decide([Pair("ev.jsonl", "its bookmark", facts)])["ev.jsonl"][0].action.name
    'GO_ON'
    """
    longest_first = sorted(pairs, key=lambda pair: -pair.rows)
    kinds = {pair.facts for pair in longest_first}
    verdicts: dict[File, tuple[Rule, Other]] = {}
    gone = set(taken)
    for rule in RULES:
        fitting = set(filter(rule.holds, kinds))
        for file, other, facts, _ in longest_first:
            is_free = other not in gone or rule.action is BRANCH
            if facts in fitting and file not in verdicts and is_free:
                verdicts[file] = rule, other
                if rule.action in (GO_ON, PASS, REFUSE):
                    gone.add(other)
    return verdicts
