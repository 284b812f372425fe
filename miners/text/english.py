# cython: language_level=3
"""Cuts English, and other text with spaces between its words, into tokens and sentences.

Every visible character lies in exactly one token, and every token in exactly one sentence. A token
is a word, a number, a possessive 's, or a run of one punctuation mark.
"""

from typing import Any
from unicodedata import category

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints

from orepipe.miners.text.abbreviations import (
    ABBREVIATIONS,
    BEFORE_NUMBERS,
    LEGAL_FORMS,
    OPENERS,
    SHORTENED,
    TITLES,
)
from orepipe.miners.text.dictionary import is_english, is_ordinary
from orepipe.miners.text.folding import fold_word
from orepipe.miners.text.function_words import ENGLISH

# A line this much shorter than a neighbour was ended on purpose, not wrapped.
SHORT_LINE = cython.declare(cython.double, 0.6)
WIDEST_WRAP = cython.declare(cython.int, 160)
SHORT_WORD = cython.declare(cython.int, 4)


def token_spans(text: str, stretches: Any) -> tuple[Any, Any]:
    """The starts and the ends of the tokens in these stretches of the text, as two arrays."""
    starts = cython.declare(vector[cython.int])
    ends = cython.declare(vector[cython.int])
    at: cython.int
    stop: cython.int
    for at, stop in stretches:
        stop = min(stop, len(text))
        while at < stop:
            if is_blank(text[at]):
                at += 1
            else:
                starts.push_back(at)
                at = token_end(text, at, stop)
                ends.push_back(at)
    return int_array(starts), int_array(ends)


def folded_words(text: str, token_starts: Any, token_ends: Any) -> list[str]:
    starts: cython.p_int = ints(token_starts)
    ends: cython.p_int = ints(token_ends)
    count: cython.int = len(token_starts)
    is_ascii: cython.bint = text.isascii()
    source: str = text.lower() if is_ascii else text
    words = []
    token: cython.int
    for token in range(count):
        word = source[starts[token] : ends[token]]
        words.append(word if is_ascii else fold_word(word))
    return words


def sentence_ranges(text: str, token_starts: Any, token_ends: Any) -> list[tuple[int, int]]:
    """Each sentence's first token, and the one after its last."""
    starts: cython.p_int = ints(token_starts)
    ends: cython.p_int = ints(token_ends)
    count: cython.int = len(token_starts)
    ranges = []
    first: cython.int = 0
    # A block's first word or the last capital shows whether the writer uses capitals.
    opening: cython.int = 0
    token: cython.int
    for token in range(1, count):
        is_block: cython.bint = breaks_line(text, ends[token - 1], starts[token], ends[token])
        if is_block or follows_stop(text, starts, ends, opening, first, token):
            ranges.append((first, token))
            first = token
            if is_block or not text[starts[token]].islower():
                opening = token
    if count:
        ranges.append((first, count))
    return ranges


@cython.ccall
def breaks_line(text: str, gap: cython.int, start: cython.int, end: cython.int) -> cython.bint:
    """Whether the white space from `gap` up to the word at `start` ends a block of text."""
    feeds: cython.int = 0
    at: cython.int
    for at in range(gap, start):
        feeds += 1 if text[at] == "\n" else 2 if text[at] in "\f\u2029" else 0
    if feeds != 1 or text[start].islower():
        return feeds > 1
    line_start: cython.int = text.rfind("\n", 0, gap) + 1
    previous_start: cython.int = text.rfind("\n", 0, max(line_start - 1, 0)) + 1
    next_end: cython.int = text.find("\n", start)
    width: cython.int = max(
        line_start - previous_start, (len(text) if next_end < 0 else next_end) - start
    )
    if text[start] in "•*" or gap - line_start > WIDEST_WRAP:
        return True
    return end - line_start < SHORT_LINE * width


@cython.cfunc
def follows_stop(
    text: str,
    starts: cython.p_int,
    ends: cython.p_int,
    opening: cython.int,
    first: cython.int,
    token: cython.int,
) -> cython.bint:
    """Whether `token` comes after the final mark of the sentence that began at `first`."""
    if starts[token] == ends[token - 1]:
        return lacks_space(text, starts[token] - 1)
    if text[starts[token]] in ",;:.!?)]}”»":
        return False
    last: cython.int = token - 1
    while last > first and is_closer(text, starts[last], ends[last - 1]):
        last -= 1
    if text[ends[last] - 1] not in ".!?…。！？।":
        return False
    word = text[starts[token] : ends[token]]
    if text[starts[last]].isalpha():
        abbreviation = text[starts[last] : ends[last] - 1]
        if abbreviation in LEGAL_FORMS and "\n" in text[ends[last] : starts[token]]:
            return word[0].isupper() and word.rstrip(".") not in LEGAL_FORMS
        return word in OPENERS and abbreviation not in TITLES
    # A small letter carries the sentence on, unless the writer uses no capitals, or it starts a
    # name that never has one there, such as eBay or pg_dump, or the stop shortens no word.
    if not word[0].islower() or text[starts[opening] : ends[opening]].islower():
        return True
    if ends[last] - starts[last] > 1:
        return False
    if not word.islower() or "_" in word:
        return True
    if last == first or text[ends[last - 1] : starts[token]].rstrip() != ".":
        return False
    return is_unabridged(text[starts[last - 1] : ends[last - 1]], word)


@cython.cfunc
def is_unabridged(word: str, following: str) -> cython.bint:
    """Whether the full stop between these words is no abbreviation's.

    The dictionary also has short abbreviations, such as "tbsp", so a name must follow a short word.
    """
    if word.lower() in SHORTENED:
        return False
    if len(word) > SHORT_WORD:
        return is_ordinary(word)
    is_whole = word in ENGLISH or word == ")" or (len(word) == SHORT_WORD and is_ordinary(word))
    return is_whole and not is_english(following)


@cython.cfunc
def lacks_space(text: str, at: cython.int) -> cython.bint:
    """Whether there is a full stop here with the space after it left out, as in "ended.Then"."""
    if text[at] != "." or not 2 < at < len(text) - 2:
        return False
    return text[at - 3 : at].islower() and text[at + 1].isupper() and text[at + 2].islower()


@cython.cfunc
def is_closer(text: str, start: cython.int, previous_end: cython.int) -> cython.bint:
    return text[start] in ")]}”»" or (text[start] in "\"'’" and start == previous_end)


@cython.cfunc
def token_end(text: str, start: cython.int, stop: cython.int) -> cython.int:
    at: cython.int = start + 1
    if not text[start].isalnum():
        if is_possessive(text, start, stop):
            return start + 2
        while at < stop and (text[at] == text[start] or is_mark(text[at])):
            at += 1
        return at
    while at < stop and (is_letter_or_digit(text[at]) or joins(text, at, stop)):
        at += 1
    if at < stop and text[at] == "." and is_abbreviation(text, start, at, stop):
        at += 1
    return at


@cython.cfunc
def joins(text: str, at: cython.int, stop: cython.int) -> cython.bint:
    """Whether the character is inside a word, as in 1,000.5, O'Brien, AT&T and example.org."""
    if is_mark(text[at]):
        return True
    if at + 1 == stop or not is_letter_or_digit(text[at + 1]):
        return False
    before: cython.Py_UCS4 = text[at - 1]
    after: cython.Py_UCS4 = text[at + 1]
    if before.isdigit() and after.isdigit():
        return text[at] in ".,:/"
    if text[at] in "'’":
        return after.isalpha() and not is_possessive(text, at, stop)
    if text[at] == "&":
        return before.isupper() and after.isupper()
    if text[at] == ".":
        return before.isalpha() and after.isalpha() and not lacks_space(text, at)
    return text[at] in "_\u00ad\u200c\u200d\u2060"


@cython.cfunc
def is_possessive(text: str, at: cython.int, stop: cython.int) -> cython.bint:
    return (
        text[at] in "'’"
        and at + 1 < stop
        and text[at + 1] in "sS"
        and (at + 2 == stop or not is_letter_or_digit(text[at + 2]))
    )


@cython.cfunc
def is_abbreviation(text: str, start: cython.int, end: cython.int, stop: cython.int) -> cython.bint:
    """Whether the full stop at `end` belongs to the word before it."""
    if end - start == 1 and text[start].isupper():
        return True
    if end - start > 2 and text[end - 2] == "." and text[end - 1].isalpha():
        return True
    word = text[start:end]
    if word in BEFORE_NUMBERS:
        return text[end + 1 : min(end + 3, stop)].strip()[:1].isdigit()
    return word in TITLES or word in ABBREVIATIONS


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_letter_or_digit(character: cython.Py_UCS4) -> cython.bint:
    code: cython.uint = ord(character)
    if code < 128:
        return 97 <= code | 32 <= 122 or 48 <= code <= 57
    return character.isalnum()


@cython.cfunc
@cython.inline
def is_blank(character: cython.Py_UCS4) -> cython.bint:
    code: cython.uint = ord(character)
    if code < 127:
        return code <= 32
    return not character.isalnum() and category(character) in ("Zs", "Zl", "Zp", "Cc", "Cf")


@cython.cfunc
@cython.inline
def is_mark(character: cython.Py_UCS4) -> cython.bint:
    """Whether it is an accent or a vowel sign, which is drawn on the character before it."""
    return ord(character) >= 0x300 and category(character).startswith("M")
