"""Finds where the dates, numbers and names of an English text begin and end."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from orepipe.miners.text.dictionary import is_common
from orepipe.miners.text.rules import cues
from orepipe.miners.text.rules.english_names import own_type
from orepipe.miners.text.rules.lexicon import key, listed
from orepipe.miners.text.rules.shapes import shape
from orepipe.miners.text.tokens import Tokens

# The letters are those of shapes.py. The bounds keep a long table from costing more than its size.
_SPAN = re.compile(
    r"""(?P<DATE>(?:W,?)?(?:do?M(?:,?y)?|Md(?:,?y)?|M[o,]?y)|y-d-d|[ynd]e|d-?c|D|W
          |M(?![CL])|y(?![mu]))
      | (?P<NUM>\$[dny]m?|(?:[dny]|w(?:-?w)?)m{0,2}u?)
      | (?P<name>[CTM](?:[CT]|M(?![dy])|p{1,2}-?C|[-&][CI]|[&a]?L|,L|\(C{1,3}\)L){0,15})""",
    re.VERBOSE,
)
_BRIDGE = re.compile(r"ot?|a|s|-ot?-")
_HEADS = cues.ORGANISATION_HEADS | cues.PLACE_HEADS | cues.OTHER_HEADS
_CUES = _HEADS | cues.LEGAL_FORMS | cues.TITLES | cues.MONTHS | cues.DIRECTIONS
_TRADES = (cues.ORGANISATION_HEADS | cues.TRADES) - {"united", "international"}
_VERBS = frozenset("is was has had said says".split())
_LONGEST_NAME = 16


class NameCandidate(NamedTuple):
    """A range of tokens. The kind is DATE, NUM, "name", or "titled" for a name after a title."""

    first: int
    last: int
    kind: str


class Text:
    """The tokens of a text, with their shapes."""

    def __init__(self, text: str, tokens: Tokens) -> None:
        self.text = text
        self.words, self.starts, self.ends = tokens.words, tokens.starts, tokens.ends
        self.sentences = tokens.sentences
        spellings = [text[start:end] for start, end in zip(self.starts, self.ends, strict=True)]
        shapes = list(map(shape, spellings))
        for first, last in self.sentences:
            if last - first > 3 and self.spelling(first, last).isupper():
                shapes[first:last] = map(_shouted, self.words[first:last], shapes[first:last])
        self.shapes = "".join(shapes)
        # A corpus that was tokenised before has spaces around its hyphens, as around its commas.
        self._spaced_hyphens = " , " in text

    def spelling(self, first: int, last: int) -> str:
        return self.text[self.starts[first] : self.ends[last - 1]]

    def spans(self, first: int, last: int) -> list[NameCandidate]:
        """Those of one sentence, in order."""
        found: list[NameCandidate] = []
        for match in _SPAN.finditer(self.shapes, first, last):
            if match.lastgroup != "name":
                found.append(NameCandidate(*match.span(), match.lastgroup or ""))
                continue
            runs = self._split(*match.span())
            for span in (part for run in runs for part in self._without_lead(run, first)):
                if found and self._continues(found[-1], span):
                    span = found.pop()._replace(last=span.last)
                # In "Lulu's is based", nothing is possessed.
                after = span.last
                if self.shapes.startswith("sx", after, last) and self.words[after + 1] in _VERBS:
                    span = span._replace(last=after + 1)
                found.append(span)
        return found

    def _split(self, first: int, last: int) -> Iterator[NameCandidate]:
        """Cut a run of capitalised words at its dashes and titles, and after a legal form."""
        shapes, kind = self.shapes, "name"
        is_firm = shapes[last - 1] == "L" or self.words[last - 1] in cues.ORGANISATION_HEADS
        for at in range(first, last):
            if shapes[at] == "T" and not is_firm and self._is_title(at, first, last):
                end = at
                while end > first and self.words[end - 1] in cues.TITLE_MODIFIERS:
                    end -= 1
                yield from self._trimmed(first, end, kind)
                first, kind = at + 1, "titled"
            elif shapes[at] == "-" and self._is_dash(at):
                yield from self._trimmed(first, at, kind)
                first, kind = at + 1, "name"
            elif shapes[at : at + 2] == "LC" and first < at < last - 1 and not is_firm:
                yield from self._trimmed(first, at + 1, kind)
                first, kind = at + 1, "name"
        yield from self._trimmed(first, last, kind)

    def _without_lead(self, span: NameCandidate, sentence_start: int) -> Iterator[NameCandidate]:
        """Cut off what only leads up to a name: "Visiting Kobe", "of Ohio Ann Lee"."""
        first, last, _ = span
        if last - first > 1 and not own_type(self.spelling(first, last)):
            for cut in range(first + 1, last):
                if self._leads(span, cut, sentence_start):
                    yield NameCandidate(first, cut, "name")
                    first = cut
                    break
        yield span._replace(first=first)

    def _leads(self, span: NameCandidate, cut: int, sentence_start: int) -> bool:
        if self.shapes[cut - 1 : cut + 1] != "CC":
            return False
        lead, rest = self.words[span.first : cut], own_type(self.spelling(cut, span.last))
        if rest == "PER":
            return bool(own_type(self.spelling(span.first, cut))) or all(map(is_common, lead))
        if lead[-1].endswith(".") and " ".join(lead) in listed("places"):
            return cut + 1 == span.last and is_common(self.words[cut])
        return rest == "LOC" and cut == sentence_start + 1 and is_common(lead[0])

    def _is_title(self, at: int, first: int, last: int) -> bool:
        """Not so in "Stephen King" or "Prince Edward Island"."""
        is_surname = at > first and key(self.words[first]) in listed("given_names")
        return not is_surname and self.words[last - 1] not in _HEADS

    def _is_dash(self, at: int) -> bool:
        return not self._spaced_hyphens and self.starts[at + 1] - self.ends[at - 1] > 1

    def _trimmed(self, first: int, last: int, kind: str) -> Iterator[NameCandidate]:
        while first < last and self.shapes[first] in "-&,(":
            first += 1
        while first < last and self.shapes[last - 1] in "-&,p":
            last -= 1
        if first < last:
            yield NameCandidate(first, last, kind)

    def _continues(self, left: NameCandidate, right: NameCandidate) -> bool:
        """Whether two names are one, as in "Bank of Japan" and "Food and Drug Administration"."""
        if left.kind != "name" or right.kind != "name" or right.last - left.first > _LONGEST_NAME:
            return False
        if not (bridge := _BRIDGE.fullmatch(self.shapes, left.last, right.first)):
            return False
        if bridge[0][0] == "-" or key(self.spelling(left.first, right.last)) in listed("places"):
            return True
        before, head = self.words[left.last - 1], self.words[right.last - 1]
        if self.shapes[left.last - 1] == "L":
            return False
        if bridge[0].startswith("o"):
            return before in _HEADS and self._takes_complement(left, right)
        if key(self.spelling(left.first, left.last)) in listed("places"):
            return False
        if bridge[0] == "s":
            return head in _HEADS and left.last - left.first == 1 and is_common(before)
        if "o" in self.shapes[left.first : left.last]:
            return is_common(before) and is_common(self.words[right.first])
        is_firm = self.shapes[right.last - 1] == "L" or head in cues.ORGANISATION_HEADS
        return is_firm and (
            before not in _HEADS or self._word_count(right) == 1 or self._lists_trades(left, right)
        )

    def _lists_trades(self, left: NameCandidate, right: NameCandidate) -> bool:
        """One half of "Savings and Loan Association" names nothing by itself."""
        before = self.words[left.last - 1]
        if before in cues.TAKE_COMPLEMENTS or before in cues.SOLE_BODIES:
            return False
        return left.last - left.first == 1 or all(
            self.shapes[at] == "L" or self.words[at] in _TRADES
            for at in range(right.first, right.last)
        )

    def _word_count(self, span: NameCandidate) -> int:
        return self.shapes.count("C", span.first, span.last)

    def _takes_complement(self, left: NameCandidate, right: NameCandidate) -> bool:
        """In "Acme Systems of Ohio" the name is whole without the place; "Bank of Ohio" is not."""
        before = self.words[left.last - 1]
        if self.words[left.last] != "of":
            return before in cues.TAKE_COMPLEMENTS and is_common(self.words[right.first])
        return before in cues.TAKE_COMPLEMENTS or left.last - left.first == 1


def _shouted(word: str, letter: str) -> str:
    """In a sentence that is all capitals, a capital marks no name."""
    if letter != "C" or word in _CUES or word in listed("places") or word in listed("given_names"):
        return letter
    return shape(word) if is_common(word) else letter
