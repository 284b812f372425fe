# cython: language_level=3, infer_types=True
"""Runs lexbor's parser within limits on the depth, memory and time that it really uses.

The HTML standard lets a small page build a huge tree, since unclosed formatting elements are
copied into every later paragraph, and several of its steps search all open elements. No scan of
the markup foresees that. So the page is fed in chunks, and lexbor's allocator is watched.

lexbor does not survive every failed allocation, so the allocator never returns a failure to it:
it jumps out of the parser. A document's nodes lie in pools, which can be freed at any such point.
"""

import os
import re

import cython
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.pythread import PyThread_get_thread_ident
from cython.cimports.libc.setjmp import jmp_buf, longjmp, setjmp
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.formats.pages.lexbor_parse import (
    Clean,
    Create,
    Feed,
    Place,
    Prepare,
    PyMem_RawCalloc,
    PyMem_RawFree,
    PyMem_RawMalloc,
    PyMem_RawRealloc,
    Setup,
    Stage,
    Step,
    Switch,
)
from cython.cimports.posix.dlfcn import RTLD_NOW, dlopen, dlsym
from cython.cimports.posix.time import CLOCK_THREAD_CPUTIME_ID, clock_gettime, timespec
from selectolax import lexbor

from orepipe.miners.core.errors import LimitError

MAX_DEPTH = 25_000
TOO_DEEP = f"elements nest deeper than the limit of {MAX_DEPTH:,}"
# Memory and time have an allowance for any page, and more for each byte that has been read.
# The densest plain markup, such as <p>x<p>x, takes 80 bytes and 0.05 microseconds for each.
BASE_BYTES = cython.declare(cython.size_t, 64 << 20)
BYTES_PER_BYTE = cython.declare(cython.size_t, 128)
BASE_SECONDS = 4.0
SECONDS_PER_MIB = cython.declare(cython.double, 0.5)
# Reading the clock is a system call. Within a chunk, only a page that needs more than this pays it.
USUAL_BYTES = cython.declare(cython.size_t, 4 << 20)
CHUNK_SIZE = 16 << 10
# lexbor misreads some keywords, such as CDATA, that span two chunks. None holds one of these.
_CHUNK_END = re.compile(rb"""[ \t\n\f/>"']|\r(?!\n)|\Z""")

# Why the parser was stopped.
NO_MEMORY = cython.declare(cython.int, 1)
TOO_LARGE = cython.declare(cython.int, 2)
TOO_SLOW = cython.declare(cython.int, 3)

Budget = cython.struct(size=cython.size_t, used=cython.size_t, deadline=cython.double)

# These are set only while lexbor runs under the GIL, so one copy serves all threads. Others may be
# in selectolax without the GIL meanwhile, and their allocations are not watched.
watched_thread = cython.declare(cython.ulong, 0)
watched_budget = cython.declare(cython.pointer[Budget])
way_out = cython.declare(jmp_buf)
stopped_for = cython.declare(cython.int, 0)

idle_parsers = cython.declare(vector[cython.p_void])


def symbol(name: bytes) -> cython.p_void:
    """One of lexbor's public C functions, which selectolax's module holds."""
    library: cython.p_void = dlopen(os.fsencode(lexbor.__file__), RTLD_NOW)
    function: cython.p_void = dlsym(library, name) if library else cython.NULL
    if not function:
        raise ImportError(f"this build of selectolax hides {name.decode()}; install its own wheel")
    return function


create = cython.declare(Create, cython.cast(Create, symbol(b"lxb_html_parser_create")))
initialize = cython.declare(Stage, cython.cast(Stage, symbol(b"lxb_html_parser_init")))
prepare = cython.declare(Prepare, cython.cast(Prepare, symbol(b"lxb_html_parse_chunk_prepare")))
feed = cython.declare(Feed, cython.cast(Feed, symbol(b"lxb_html_parse_chunk_process")))
finish = cython.declare(Stage, cython.cast(Stage, symbol(b"lxb_html_parse_chunk_end")))
destroy = cython.declare(Step, cython.cast(Step, symbol(b"lxb_html_parser_destroy")))
clean = cython.declare(Clean, cython.cast(Clean, symbol(b"lxb_html_document_clean")))
reset = cython.declare(Clean, cython.cast(Clean, symbol(b"lxb_html_parser_clean")))
builder_of = cython.declare(Step, cython.cast(Step, symbol(b"lxb_html_parser_tree_noi")))
tokenizer_of = cython.declare(Step, cython.cast(Step, symbol(b"lxb_html_parser_tokenizer_noi")))
parent_of = cython.declare(Step, cython.cast(Step, symbol(b"lxb_dom_node_parent_noi")))
keep_duplicates = cython.declare(
    Switch, cython.cast(Switch, symbol(b"lxb_html_tokenizer_keep_duplicate_set_noi"))
)
insertion_place = cython.declare(
    Place, cython.cast(Place, symbol(b"lxb_html_tree_appropriate_place_inserting_node"))
)


def parse_html(markup: bytes, chunk_size: cython.size_t = CHUNK_SIZE) -> lexbor.LexborHTMLParser:
    """The page, given as UTF-8. Raises a `LimitError` that names no file."""
    # selectolax owns the document. With events, each <option> looks at all others in its list.
    page = lexbor.LexborHTMLParser(
        b"<!DOCTYPE html>", options=lexbor.LexborDocumentOptions.WO_EVENTS
    )
    page.raw_html = markup
    root = cython.cast(cython.size_t, page.root.mem_id)  # type: ignore[union-attr]
    document = parent_of(cython.cast(cython.p_void, root))
    clean(document)
    parser = _idle_parser()
    try:
        if prepare(parser, document):
            raise MemoryError
        _feed_all(parser, markup, chunk_size)
        if cython.cast(cython.size_t, len(markup)) < USUAL_BYTES:  # else it keeps large buffers
            reset(parser)
            idle_parsers.push_back(parser)
            parser = cython.NULL
    finally:
        destroy(parser)
    return page


@cython.cfunc
def _idle_parser() -> cython.p_void:
    """A new one for each page would make glibc grow and trim its heap, a fifth of a run's time."""
    if not idle_parsers.empty():
        parser: cython.p_void = idle_parsers.back()
        idle_parsers.pop_back()
        return parser
    parser = create()
    if initialize(parser):
        raise MemoryError
    return parser


@cython.cfunc
@cython.exceptval(-1)
def _feed_all(parser: cython.p_void, markup: bytes, chunk_size: cython.size_t) -> cython.int:
    budget = cython.declare(Budget, Budget(BASE_BYTES, 0, _processor_seconds() + BASE_SECONDS))
    html: cython.p_const_char = markup
    start: cython.size_t = 0
    while True:
        size: cython.size_t = _CHUNK_END.search(markup, start + chunk_size).end() - start  # type: ignore[union-attr]
        budget.size += size * BYTES_PER_BYTE
        budget.deadline += size * SECONDS_PER_MIB / (1 << 20)
        # An element's repeated attributes are dropped faster in one step than as they are read.
        # That step cannot be interrupted, so it serves only the start of a page.
        keep_duplicates(tokenizer_of(parser), start < 4 * chunk_size)
        reason: cython.int = _feed_watched(parser, html + start, size, cython.address(budget))
        if reason == NO_MEMORY:
            raise MemoryError
        if reason == TOO_LARGE:
            raise LimitError(
                f"its tree outgrows the limit of {BASE_BYTES >> 20} MiB"
                f" plus {BYTES_PER_BYTE} times its size",
                "look for unclosed tags such as <font>, or text between a table's rows",
            )
        if not size and not reason:
            return 0
        if _depth(parser) > MAX_DEPTH:
            raise LimitError(TOO_DEEP)
        if reason == TOO_SLOW or _processor_seconds() > budget.deadline:
            raise LimitError(
                f"parsing it takes longer than the limit of {BASE_SECONDS:g} s"
                f" plus {SECONDS_PER_MIB:g} s for each MiB",
                "look for thousands of unclosed tags, or of attributes on one element",
            )
        PyErr_CheckSignals()
        start += size


@cython.cfunc
@cython.exceptval(check=False)
def _feed_watched(
    parser: cython.p_void,
    html: cython.p_const_char,
    size: cython.size_t,
    budget: cython.pointer[Budget],
) -> cython.int:
    """Why the parser was stopped, or 0. An empty chunk ends the page."""
    global watched_thread, watched_budget, stopped_for
    watched_thread, watched_budget, stopped_for = PyThread_get_thread_ident(), budget, 0
    if not setjmp(way_out):  # noqa: SIM102 (C allows setjmp only as a whole condition)
        if feed(parser, html, size) if size else finish(parser):
            stopped_for = NO_MEMORY  # no markup is an error to an HTML parser
    watched_thread = 0
    return stopped_for


@cython.cfunc
@cython.exceptval(check=False)
def _depth(parser: cython.p_void) -> cython.int:
    """Of the element that is being filled."""
    position: cython.int = 0
    depth: cython.int = -1
    node = insertion_place(builder_of(parser), cython.NULL, cython.address(position))
    while node:
        node = parent_of(node)
        depth += 1
    return depth


@cython.cfunc
@cython.exceptval(check=False)
def _processor_seconds() -> cython.double:
    now = cython.declare(timespec)
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, cython.address(now))
    return now.tv_sec + now.tv_nsec * 1e-9


@cython.cfunc
@cython.exceptval(check=False)
def _stop(reason: cython.int) -> cython.void:
    global stopped_for
    stopped_for = reason
    longjmp(way_out, 1)


@cython.cfunc
@cython.exceptval(check=False)
def _granted(block: cython.p_void) -> cython.p_void:
    if not block and watched_thread == PyThread_get_thread_ident():
        _stop(NO_MEMORY)
    return block


@cython.cfunc
@cython.exceptval(check=False)
def _malloc(size: cython.size_t) -> cython.p_void:
    """The pools of nodes and texts grow through this. The rest grows only with the markup."""
    if watched_thread == PyThread_get_thread_ident():
        watched_budget.used += size
        if watched_budget.used > watched_budget.size:
            _stop(TOO_LARGE)
        if watched_budget.used > USUAL_BYTES and _processor_seconds() > watched_budget.deadline:
            _stop(TOO_SLOW)
    return _granted(PyMem_RawMalloc(size))


@cython.cfunc
@cython.exceptval(check=False)
def _realloc(block: cython.p_void, size: cython.size_t) -> cython.p_void:
    return _granted(PyMem_RawRealloc(block, size))


@cython.cfunc
@cython.exceptval(check=False)
def _calloc(count: cython.size_t, size: cython.size_t) -> cython.p_void:
    return _granted(PyMem_RawCalloc(count, size))


# selectolax gives lexbor the same four of Python's functions, so earlier blocks stay valid.
cython.cast(Setup, symbol(b"lexbor_memory_setup"))(_malloc, _realloc, _calloc, PyMem_RawFree)
