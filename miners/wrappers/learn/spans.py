"""Where a value stands within a text, and the cut that several such spans have in common."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product, takewhile

from orepipe.miners.wrappers.apply.cuts import NUMBER, SIGN, apply_cut, squeezed
from orepipe.miners.wrappers.learn.matching import occurrences
from orepipe.miners.wrappers.model import Cut

_LABEL_MARKS = (":", "：", "#", "=")
_SENTENCE_ENDS = (".", "!", "?", "。")
_LONGEST_DELIMITER = 40
_LONGEST_SEPARATOR = 6
# Scripts that are written without spaces have no word boundaries to respect.
_UNSPACED = "\u2e80"
_WORD = re.compile(r"\w\w")


@dataclass(frozen=True)
class ValueSpan:
    """`text[start:end]` holds `values`, as the page spells them, with `separators` between them."""

    text: str
    start: int
    end: int
    values: tuple[str, ...]
    separators: tuple[str, ...] = ()

    @property
    def is_whole(self) -> bool:
        return self.end - self.start == len(self.text)

    @property
    def is_sentence(self) -> bool:
        return self.values[0].endswith(_SENTENCE_ENDS) and self.values[0].count(" ") > 2

    @property
    def splits_a_word(self) -> bool:
        return _is_inside_word(self.text, self.start) or _is_inside_word(self.text, self.end)


def find_span(text: str, values: Sequence[str]) -> ValueSpan | None:
    """The first value in the text, with those of the others that are listed right beside it.

    >>> span = find_span("Tags: x, y and z.", ["x", "y", "z", "w"])
    >>> span.values, span.separators
    (('x', 'y', 'z'), (',', ' and '))
    """
    spans: list[ValueSpan] = []
    for value in values:
        span = _locate(text, value, spans[-1].end if spans else 0)
        if span is None or (spans and not 0 < span.start - spans[-1].end <= _LONGEST_SEPARATOR):
            break
        spans.append(span)
    if not spans:
        return None
    gaps = (text[left.end : right.start] for left, right in pairwise(spans))
    found = tuple(span.values[0] for span in spans)
    # Without its space, a comma between numbers would also split their thousands.
    is_spaced = all(value[-1].isdigit() for value in found)
    separators = (gap if is_spaced or re.search(r"\w|^ $", gap) else gap.strip() for gap in gaps)
    return ValueSpan(text, spans[0].start, spans[-1].end, found, tuple(dict.fromkeys(separators)))


def learn_cut(spans: Sequence[ValueSpan]) -> Cut | None:
    """The plainest cut that gives each span's values from its text.

    >>> learn_cut([find_span("Ann Lee #20", ["Ann Lee"]), find_span("Bo #7", ["Bo"])]).before
    '#'
    """
    split = tuple(sorted({each for span in spans for each in span.separators}, key=_longest_first))
    tight = any(" " in span.text[span.start : span.end] for span in spans) and not any(
        " " in "".join((*span.values, *span.separators)) or span.separators for span in spans
    )
    starts, ends = list(_starts(spans)), list(_ends(spans))
    shapes = {re.sub(NUMBER, "9", re.sub(f"^{SIGN}", "", span.values[0])) for span in spans}
    shape = shapes.pop() if len(shapes) == 1 else ""
    # A number is better known by its shape than by marks that a longer number may hold.
    numbers = [shape] if "9" in shape and not any(map(str.isalpha, shape)) else []
    choices = [*product(starts, [("", 1), *ends], ["", *numbers])]
    choices += [(("", 1), ("", 1), number) for number in numbers]
    weak = {" ", ",", "."} if numbers else {" "}
    choices.sort(key=lambda choice: not weak.isdisjoint((choice[0][0], choice[1][0])))
    for start, end, number in choices:
        cut = Cut(*start, *end, number, split, tight)
        if all(_gives(cut, span) for span in spans):
            return cut
    return None


def _gives(cut: Cut, span: ValueSpan) -> bool:
    return list(map(squeezed, apply_cut(cut, span.text))) == list(map(squeezed, span.values))


def _starts(spans: Sequence[ValueSpan]) -> Iterator[tuple[str, int]]:
    """What may come before the value. A label is best, as it also tells when there is no value."""
    prefixes = [span.text[: span.start] for span in spans]
    shared = _shared_start([prefix[::-1][:_LONGEST_DELIMITER] for prefix in prefixes])[::-1]
    word, marks = re.search(r"([\w-]*?)(\W*)$", shared).groups()  # type: ignore[union-attr]
    is_label = marks.strip().endswith(_LABEL_MARKS) or _is_template_word(word, spans)
    if word.isdigit() or any(_is_inside_word(p, len(p) - len(word + marks)) for p in prefixes):
        is_label = False
    # "List price:" and "Our price:" can stand in one text.
    labels = [(word + marks).strip(), shared.strip()] if is_label else []
    # With its spaces, " - " is not the dash of "X-Men".
    bare = [marks if marks.strip() in ("", "-", "/") else marks.strip()]
    is_set_off = marks.strip(" ." + "".join(_LABEL_MARKS))
    for delimiter in filter(None, [*(bare + labels if is_set_off else labels + bare), marks[-1:]]):
        count = prefixes[0].count(delimiter)
        from_end = spans[0].text.count(delimiter, spans[0].start) + 1
        counts = (-1, count) if from_end == 1 < count else (count, -from_end)
        yield from ((delimiter, each) for each in counts)
    if not any(prefixes):
        yield "", 1


def _ends(spans: Sequence[ValueSpan]) -> Iterator[tuple[str, int]]:
    ended = [span for span in spans if span.end < len(span.text)]
    shared = _shared_start([span.text[span.end :][:_LONGEST_DELIMITER] for span in ended])
    marks, word = re.match(r"(\W*)(\w*)", shared).groups()  # type: ignore[union-attr]
    if any(_is_inside_word(span.text, span.end + len(marks + word)) for span in ended):
        word = ""
    worded = [marks + word] if _is_template_word(word, ended) else []
    if word.isalpha() and all(span.is_sentence for span in ended):
        worded = [word]  # a remark, which may also stand alone
    # A value may hold a weak mark itself.
    is_weak = marks.strip() in ("", "-", ".", ":", "/", ",")
    delimiters = [*worded, marks] if is_weak else [marks.strip(), *worded]
    for delimiter in filter(None, [*delimiters, marks[:1]]):
        count = ended[0].text.count(delimiter, ended[0].start, ended[0].end) + 1
        from_end = ended[0].text.count(delimiter, ended[0].end)
        counts = (-1, count) if from_end == 1 else (count, -from_end)
        yield from ((delimiter, each) for each in counts)


def _is_template_word(word: str, spans: Sequence[ValueSpan]) -> bool:
    """Beside a single value, a capital or a digit is the sign of more data."""
    is_varied = len({span.values for span in spans}) > 1
    return bool(word) and (is_varied or not (word[0].isupper() or word[0].isdigit()))


def _locate(text: str, value: str, start: int) -> ValueSpan | None:
    """Its first occurrence that splits no word, or else its first."""
    first = None
    for begin, end in occurrences(text, value, start):
        if value[-1].isalnum() and " " in value and text[end:] in _SENTENCE_ENDS:
            end = len(text)
        # Where markup breaks a value, the example shows better than the page how it is spaced.
        is_exact = squeezed(text[begin:end]) == squeezed(value)
        span = ValueSpan(text, begin, end, (value if is_exact else text[begin:end],))
        if not span.splits_a_word:
            return span
        first = first or span
    return first


def _is_inside_word(text: str, at: int) -> bool:
    pair = _WORD.match(text, at - 1) if at else None
    return pair is not None and max(pair[0]) < _UNSPACED


def _shared_start(texts: Sequence[str]) -> str:
    columns = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in columns)


def _longest_first(separator: str) -> tuple[int, str]:
    return -len(separator), separator
