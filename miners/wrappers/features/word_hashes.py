# cython: language_level=3, infer_types=True
"""Turns the tags, attributes and texts of a page into words: 64-bit hashes of a normal form.

A word is the number that `word_of` gives for its spelling. It is never 0, and has its low TYPE_BITS
clear, so that adding a type to it makes a feature. No string is built unless asked for.
"""

from typing import Any

import cython
from cython.cimports.cpython.unicode import Py_UNICODE_TOLOWER
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.hashing import MIXER
from cython.cimports.orepipe.miners.trees.packed import TextRange
from cython.cimports.orepipe.miners.wrappers.features.word_hashes import WordHash

TYPE_BITS = 6
WORD_BITS = cython.declare(cython.ulonglong, 2**64 - 2**TYPE_BITS)
START = cython.declare(cython.ulonglong, 0xCBF29CE484222325)
FNV_PRIME = cython.declare(cython.ulonglong, 0x100000001B3)
# Labels are short, and the start of a longer text identifies it well enough.
LONGEST = cython.declare(cython.int, 40)
# What each ASCII letter is in a form: a space, 9, a, or itself.
SHAPES = cython.declare(cython.Py_UCS4[128])


class WordHasher:
    """Reads spans of `text`. Given `spellings`, it records there how each word is spelt.

    The `state` of a word in the making is passed along, which keeps it in a register.
    """

    def __init__(self: Any, spellings: dict[int, str] | None = None) -> None:
        self.spellings = spellings

    def put(self: Any, state: WordHash, letter: cython.Py_UCS4) -> WordHash:
        if self.spellings is not None:
            self.letters.push_back(letter)
        return (state ^ cython.cast(cython.uint, letter)) * FNV_PRIME

    def put_all(
        self: Any, state: WordHash, start: cython.Py_ssize_t, end: cython.Py_ssize_t
    ) -> WordHash:
        for at in range(start, end):
            state = self.put(state, self.text[at])
        return state

    def finish(self: Any, state: WordHash) -> WordHash:
        word: WordHash = (state ^ (state >> 32)) * MIXER & WORD_BITS or WORD_BITS
        if self.spellings is not None:
            self.record(word)
        return word

    def record(self: Any, word: WordHash) -> cython.int:
        if word not in self.spellings:
            self.spellings[word] = "".join([letter for letter in self.letters])  # noqa: C416
        self.letters.clear()
        return 0

    def plain(self: Any, span: TextRange) -> WordHash:
        return self.finish(self.put_all(START, span.start, span.end))

    def fraction(self: Any, part: cython.int, whole: cython.int) -> WordHash:
        state: WordHash = self.put_number(START, part)
        for letter in " of ":
            state = self.put(state, letter)
        return self.finish(self.put_number(state, whole))

    def put_number(self: Any, state: WordHash, value: cython.int) -> WordHash:
        """Numbers from 99 up are one."""
        value = min(value, 99)
        if value > 9:
            state = self.put(state, ord("0") + value // 10)
        return self.put(state, ord("0") + value % 10)

    def trimmed(self: Any, span: TextRange) -> TextRange:
        while span.start < span.end and is_space(self.text[span.start]):
            span.start += 1
        while span.start < span.end and is_space(self.text[span.end - 1]):
            span.end -= 1
        return span

    def phrase(self: Any, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> WordHash:
        """Lower case, without outer punctuation or a plural s. 0 if that leaves nothing."""
        text = self.text
        while start < end and not is_alphanumeric(text[start]):
            start += 1
        while start < end and not is_alphanumeric(text[end - 1]):
            end -= 1
        if start == end:
            return 0
        if end - start > 4 and text[end - 1] == "s" and text[end - 2] not in "isu":
            end -= 2 if text[end - 2] == "(" else 1
        state: WordHash = START
        size: cython.int = 0
        while start < end and size < LONGEST:
            letter: cython.Py_UCS4 = text[start]
            if not is_space(letter):
                state = self.put(state, lower(letter))
                size += 1
            elif not is_space(text[start - 1]):
                state = self.put(state, " ")
            start += 1
        return self.finish(state)

    def first_word(self: Any, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> WordHash:
        while start < end and not is_alphanumeric(self.text[start]):
            start += 1
        at: cython.Py_ssize_t = start
        while at < min(end, start + LONGEST) and not ends_word(self.text[at]):
            at += 1
        return self.phrase(start, at)

    def last_word(self: Any, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> WordHash:
        at: cython.Py_ssize_t = end
        while at > max(start, end - LONGEST) and not is_space(self.text[at - 1]):
            at -= 1
        return self.phrase(at, end)

    def form(
        self: Any, start: cython.Py_ssize_t, end: cython.Py_ssize_t, parts: cython.int
    ) -> WordHash:
        """The first `parts` of the text's shape: `$1,299.00 each` has the shape `$9a`."""
        text = self.text
        state: WordHash = START
        last: cython.Py_UCS4 = " "
        end = min(end, start + LONGEST)
        for at in range(start, end):
            part: cython.Py_UCS4 = shape(text[at])
            if (part != last) & (part != " "):
                if part in ".," and at + 1 < end and is_digit(text[at + 1]):
                    continue
                state = self.put(state, part)
                last = part
                parts -= 1
                if not parts:
                    break
        return self.finish(state)

    def classes(self: Any, value: TextRange, words: cython.pointer[vector[WordHash]]) -> cython.int:
        """Adds `.class` for each."""
        start: cython.Py_ssize_t = value.start
        for at in range(value.start, value.end + 1):
            if at == value.end or is_space(self.text[at]):
                if at > start:
                    words.push_back(self.finish(self.put_all(self.put(START, "."), start, at)))
                start = at + 1
        return 0

    def identifier(self: Any, value: TextRange) -> WordHash:
        return self.finish(self.put_stem(self.put(START, "#"), value.start, value.end))

    def attribute(self: Any, name: TextRange, value: TextRange) -> WordHash:
        state: WordHash = self.put(self.put_all(START, name.start, name.end), "=")
        return self.finish(self.put_stem(state, value.start, value.end))

    def put_stem(
        self: Any, state: WordHash, start: cython.Py_ssize_t, end: cython.Py_ssize_t
    ) -> WordHash:
        """Leaves out what differs between pages: `post-12` is `post-*`, `/tag/x` is `/tag/*`."""
        text = self.text
        for at in range(start, min(end, start + LONGEST)):
            letter: cython.Py_UCS4 = text[at]
            if not is_digit(letter):
                state = self.put(state, letter)
            elif at == start or not is_digit(text[at - 1]):
                state = self.put(state, "*")
            if letter == "?" or (letter == "/" and at > start and text[at - 1] not in ":/."):
                return self.put(state, "*")
        return state


def word_of(spelling: str) -> int:
    hasher: WordHasher = WordHasher()
    state: WordHash = START
    for letter in spelling:
        state = hasher.put(state, letter)
    return hasher.finish(state)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_space(letter: cython.Py_UCS4) -> cython.bint:
    return shape(letter) == " "


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_digit(letter: cython.Py_UCS4) -> cython.bint:
    return shape(letter) == "9"


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_alphanumeric(letter: cython.Py_UCS4) -> cython.bint:
    return (shape(letter) == "9") | (shape(letter) == "a")


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def shape(letter: cython.Py_UCS4) -> cython.Py_UCS4:
    return SHAPES[letter] if letter < 128 else shape_by_unicode(letter)


@cython.cfunc
@cython.exceptval(check=False)
def shape_by_unicode(letter: cython.Py_UCS4) -> cython.Py_UCS4:
    if letter.isspace():
        return " "
    if letter.isalnum():
        return "9" if letter.isdigit() else "a"
    return letter


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def ends_word(letter: cython.Py_UCS4) -> cython.bint:
    return is_space(letter) or letter in ":："


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def lower(letter: cython.Py_UCS4) -> cython.Py_UCS4:
    if letter < 128:
        return cython.cast(cython.uint, letter) | 32 * (SHAPES[letter] == "a")
    return Py_UNICODE_TOLOWER(letter)


for _code in range(128):
    SHAPES[_code] = shape_by_unicode(_code)
