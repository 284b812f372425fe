# cython: language_level=3, infer_types=True
"""Zaki's tree format: two ids, a token count, then labels in preorder with -1 for each step up."""

import cython
from cython.cimports.libc.string import strchr
from cython.cimports.orepipe.formats.json.scan import Text, read_whole
from cython.cimports.orepipe.formats.trees.builder import TreeBuilder

from orepipe.formats.io.source import Chunk
from orepipe.miners.core.errors import DataError

GOOD = cython.declare(cython.int, 0)
NO_HEADER = cython.declare(cython.int, 1)
WRONG_COUNT = cython.declare(cython.int, 2)
NOT_ONE_TREE = cython.declare(cython.int, 3)
FAULTS = {
    1: (
        "expected two ids and a token count before the labels",
        "check --from; patterns can be read again only as JSONL",
    ),
    2: ("the token count differs from the number of tokens", "is the line cut short?"),
    3: ("the tokens are not one tree", "each -1 steps up from a node, and there is one root"),
}


def scan_zaki(builder: TreeBuilder, chunk: Chunk) -> list[DataError]:
    """Add the chunk's trees. Returns the error of each bad line."""
    data: bytes = chunk.data
    at: cython.p_const_char = data
    end: cython.p_const_char = at + len(data)
    line: cython.longlong = chunk.first_line
    errors = []
    with cython.nogil:
        while at < end:
            fault: cython.int = read_tree(builder, cython.address(at), line)
            if fault != GOOD:
                builder.roll_back()
                at = strchr(at, b"\n")
                with cython.gil:
                    errors.append(DataError(*FAULTS[fault], line=line))
            at += 1
            line += 1
    return errors


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def next_token(cursor: cython.pointer[cython.p_const_char]) -> Text:
    """Empty at the end of the line."""
    start: cython.p_const_char = cursor[0]
    while start[0] == b" " or start[0] == b"\t":
        start += 1
    at: cython.p_const_char = start
    while at[0] != b" " and at[0] != b"\n" and at[0] != b"\t":
        at += 1
    cursor[0] = at
    return Text(start, at - start)


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def read_tree(
    builder: TreeBuilder, cursor: cython.pointer[cython.p_const_char], line: cython.longlong
) -> cython.int:
    id: Text = next_token(cursor)
    if not id.size:
        return GOOD
    next_token(cursor)
    token: Text = next_token(cursor)
    expected: cython.longlong = 0
    if read_whole(token.start, cython.address(expected)) != cursor[0]:
        return NO_HEADER
    first: cython.size_t = builder.labels.size()
    current: cython.int = -1
    token = next_token(cursor)
    while token.size:
        is_step_up: cython.bint = (
            token.size == 2 and token.start[0] == b"-" and token.start[1] == b"1"
        )
        if current < 0 and (is_step_up or builder.labels.size() > first):
            return NOT_ONE_TREE
        if is_step_up:
            current = builder.parents[first + current]
        else:
            builder.parents.push_back(current)
            current = builder.labels.size() - first
            builder.labels.push_back(builder.names.intern(token.start, token.size))
        expected -= 1
        token = next_token(cursor)
    if expected:
        return WRONG_COUNT
    if builder.labels.size() == first:
        return NOT_ONE_TREE
    builder.commit(line, id)
    return GOOD
