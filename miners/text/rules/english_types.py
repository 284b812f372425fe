"""Says what kind of thing each English name names.

Evidence is taken from the surest down: the name's own words, the words around it, its neighbour in
a list, and last its looks. What one mention shows holds for the others in the same text, so that
"Ito" follows "Dr Ken Ito".
"""

from collections.abc import Iterator
from itertools import pairwise

from orepipe.miners.text import function_words
from orepipe.miners.text.dictionary import is_common
from orepipe.miners.text.document import Entity
from orepipe.miners.text.rules import cues
from orepipe.miners.text.rules.english_names import is_person_suffix, own_type
from orepipe.miners.text.rules.english_spans import NameCandidate, Text
from orepipe.miners.text.rules.lexicon import key, listed
from orepipe.miners.text.rules.phrases import type_by_phrase
from orepipe.miners.text.tokens import Tokens

_WORDS_AFTER = 16
_OPENING = ("", '"', "“", ":")


def english_entities(content: str, tokens: Tokens) -> list[Entity]:
    text = Text(content, tokens)
    typed: list[tuple[NameCandidate, str | None]] = []
    mentions: list[Mention] = []
    for start, end in text.sentences:
        for span in text.spans(start, end):
            if span.kind in ("DATE", "NUM"):
                typed.append((span, span.kind))
            else:
                mentions.append(Mention(text, span, start, end))
    _settle(text, mentions)
    typed += ((mention.span, mention.type) for mention in mentions)
    return sorted(
        Entity(text.starts[span.first], text.ends[span.last - 1], type)
        for span, type in typed
        if type
    )


class Mention:
    """A name in its sentence."""

    def __init__(self, text: Text, span: NameCandidate, start: int, end: int) -> None:
        self.span = span
        self._spelling = text.spelling(span.first, span.last)
        self._words = text.words[span.first : span.last]
        self._before = ["", "", *text.words[max(start, span.first - 2) : span.first]][-2:]
        self._after = [*text.words[span.last : min(end, span.last + _WORDS_AFTER)], "", "", ""]
        self._next_shapes = text.shapes[span.last : min(end, span.last + 3)]
        self.name = " ".join(self._words)
        self.type = self._sure_type()

    def short_forms(self) -> Iterator[str]:
        """What else the text may call it."""
        words = self._words
        yield self.name
        if self.type == "PER":
            yield words[-2 if len(words) > 1 and is_person_suffix(words[-1]) else -1]
            yield words[0]
        elif self.type == "ORG":
            for length in range(1, len(words)):
                yield " ".join(words[:length])
        if self._after[0] == "(" and self._after[2] == ")" and self._after[1].isalpha():
            yield self._after[1]

    def _sure_type(self) -> str | None:
        own = own_type(self._spelling)
        if self.span.kind == "titled" and own not in ("ORG", "MISC") and not self.is_plain_word():
            return "PER"
        if own or self.is_plain_word():
            return own
        if self._next_shapes in ("(dM", "(Md") or self._before[1] in cues.ROLES:
            return "PER"
        return None

    def is_plain_word(self) -> bool:
        """Whether its capital is explained without its being a name."""
        word = self._words[0].rstrip(".")
        if len(self._words) > 1:
            return False
        if word in cues.NOT_NAMES or word in cues.TITLES or word in cues.LEGAL_FORMS:
            return True
        return len(word) == 1

    def may_be_plain_word(self) -> bool:
        opens = self._before[1] in _OPENING and not self._spelling.isupper()
        return opens and len(self._words) == 1 and is_common(self.name)

    def follows_place_preposition(self) -> bool:
        return self._before[1] in cues.PLACE_PREPOSITIONS

    def type_by_context(self) -> str | None:
        (second, before), after = self._before, self._after
        if type := self._stated_kind():
            return type
        if before in ('"', "“") and after[0] in ('"', "”"):
            return "MISC"
        is_word = len(self._words) == 1 and is_common(self.name)
        type = type_by_phrase(self._before, after)
        # "Police told" and "Production was acquired" name nobody, but "Stripe is based" does.
        if self.may_be_plain_word():
            return type if type == "ORG" and {"based", "headquartered"} & {*after[:4]} else None
        if type or is_word:
            return type
        if before == "of" and cues.KINDS.get(second) in ("LOC", "ORG"):
            return cues.KINDS[second]
        if before == "of" and second in cues.TITLES:
            return "ORG"
        if self._spelling.isupper():
            return None
        if after[0] == "," and len(self._words) <= 2 and _starts_place(after[1:]):
            return "LOC"
        if self.follows_place_preposition() and not all(map(is_common, self._words)):
            return "LOC"
        return "ORG" if before == "at" else None

    def _stated_kind(self) -> str | None:
        """As in "the novel X" and "X is a small town"."""
        if kind := cues.KINDS.get(self._before[1]):
            return kind
        after = self._after
        if after[0] == "(" and ")" in after:
            after = after[after.index(")") + 1 :]
        if after[0] not in ("is", "was", ",") or after[1] not in ("a", "an", "the"):
            return None
        for word in after[2:8]:
            if word in function_words.ENGLISH or word == ",":
                break
            kind = cues.KINDS.get(word, kind)
        return kind

    def type_by_looks(self) -> str | None:
        words, before = self._words, self._before[1]
        if len(words) == 1:
            return self._type_of_word()
        if any(word in cues.ORGANISATION_HEADS or word == "&" for word in words):
            return "ORG"
        if all(map(is_common, words)):
            return "ORG" if before == "the" or self._after[0] == "said" else "MISC"
        is_personal = all(word.istitle() or word.islower() for word in self._spelling.split())
        if is_personal and before != "the" and len(words) < 5 and not is_common(words[-1]):
            return "PER"
        return "ORG"

    def _type_of_word(self) -> str | None:
        word, before, after = self.name, self._before[1], self._after[0]
        if self._spelling.isupper():
            return "ORG" if len(word) <= 6 and word.isalpha() else "MISC"
        if key(word) in listed("given_names"):
            return "PER"
        if is_common(word):
            return None
        if word.endswith(cues.PLACE_ENDINGS) or cues.KINDS.get(after) == "LOC":
            return "LOC"
        if before in ("the", "a", "an"):
            return "MISC"
        if not self._spelling.istitle():
            return "ORG"
        return "LOC" if before in ("from", "to", "of") else "PER"


def _settle(text: Text, mentions: list[Mention]) -> None:
    """Give each mention that is a name its type."""
    known: dict[str, str] = {}
    _learn(known, mentions)
    for mention in mentions:
        is_surname = mention.type == "LOC" and known[mention.name] == "PER"
        if is_surname and not mention.follows_place_preposition():
            mention.type = "PER"
    unsure = [each for each in mentions if not each.type and not each.is_plain_word()]
    for mention in unsure:
        mention.type = known.get(mention.name) or mention.type_by_context()
    _learn(known, unsure)
    for mention in unsure:
        mention.type = mention.type or known.get(mention.name)
    for left, right in pairwise(mentions):
        between = text.shapes[left.span.last : right.span.first]
        goes_on = text.shapes.startswith((",", "a"), right.span.last)
        if between in ("a", ",a") or (between == "," and (goes_on or left.type == "LOC")):
            _share_type(left, right)
    for mention in unsure:
        if not mention.type and not mention.may_be_plain_word():
            mention.type = mention.type_by_looks()


def _learn(known: dict[str, str], mentions: list[Mention]) -> None:
    for mention in mentions:
        if mention.type:
            for short in mention.short_forms():
                known.setdefault(short, mention.type)


def _share_type(left: Mention, right: Mention) -> None:
    """The members of a list are of one kind."""
    for typed, other in ((left, right), (right, left)):
        if typed.type in ("PER", "ORG", "LOC") and not other.type:
            is_word = " " not in other.name and is_common(other.name)
            other.type = None if is_word or other.is_plain_word() else typed.type


def _starts_place(words: list[str]) -> bool:
    return key(words[0]) in listed("places") or f"{words[0]} {words[1]}" in listed("places")
