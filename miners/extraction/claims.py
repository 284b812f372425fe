"""An entailment model in the role of the paper's user: it judges a claim against the evidence."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from hashlib import blake2b

from orepipe.miners.extraction.mentions import Form
from orepipe.miners.extraction.occurrences import Occurrences, Place
from orepipe.miners.extraction.repository import Repository
from orepipe.miners.text.entailment import Entailment
from orepipe.miners.text.japanese import is_japanese
from orepipe.miners.text.models import Model

# The model's time grows with the text, so it reads only so many characters around the pair.
CONTEXT = 200

_SLOT = re.compile(r"\{([12])\}")
_POSSESSIVES = ("his", "her", "its", "their")


class Checker:
    """Keeps the model's answers in the index, and loads it only for a question that is new."""

    def __init__(
        self,
        claim: str,
        model: Model,
        index: Repository,
        threads: int,
        count: Callable[[int], None],
    ) -> None:
        self._claim, self._model, self._index = claim, model, index
        self._threads, self._count = threads, count
        self._text = lru_cache(maxsize=64)(lambda document: index.stored(document).text)

    def log_odds(self, found: Occurrences, occurrences: Sequence[int]) -> list[float]:
        questions = [self._question(found, each) for each in occurrences]
        keys = {question: self._key(question) for question in questions}
        answers = self._index.checks(keys.values())
        new = [question for question, key in keys.items() if key not in answers]
        self._count(len(questions) - len(new))
        for batch in self._entailment.log_odds(new) if new else ():
            fresh = {keys[question]: round(odds, 2) for question, odds in batch.items()}
            self._index.save_checks(fresh)
            answers |= fresh
            self._count(len(fresh))
        return [answers[keys[question]] for question in questions]

    @cached_property
    def _entailment(self) -> Entailment:
        entailment, total = Entailment(self._model, self._threads), len(self._index)
        texts = (self._text(at)[:1000] for at in range(0, total, total // 100 + 1))
        self._model.check_language(texts, "name a multilingual model, or leave out the claim")
        return entailment

    def _question(self, found: Occurrences, occurrence: int) -> tuple[str, str]:
        places = [Place(*each) for each in found.mentions[found.pairs[occurrence]].tolist()]
        names = [found.spellings[place.name] for place in places]
        claim = _SLOT.sub(lambda slot: names[int(slot[1]) - 1], self._claim)
        return _premise(self._text(places[0].document), places, names), claim

    def _key(self, question: tuple[str, str]) -> bytes:
        return blake2b(repr((self._model.version, question)).encode(), digest_size=16).digest()


def _premise(text: str, places: list[Place], names: list[str]) -> str:
    """The sentence, with both names in full in place of short forms and pronouns."""
    (first, one), (last, other) = sorted(zip(places, names, strict=True))
    said = last if first.form == Form.UNSAID else first
    start, end = max(first.start, said.at - CONTEXT), min(last.end, last.until + CONTEXT)
    before, after = text[start : said.at], text[last.until : end]
    if start > first.start:
        before = before.split(" ", 1)[-1]
    if end < last.end:
        after = after.rsplit(" ", 1)[0]
    if first.form == Form.UNSAID:
        opening = one + ("は" if is_japanese(one + before + other) else ": ") + before
    else:
        opening = before + _in_full(text, first, one) + text[first.until : last.at]
    return " ".join((opening + _in_full(text, last, other) + after).split())


def _in_full(text: str, place: Place, name: str) -> str:
    return name + "'s" * (text[place.at : place.until].lower() in _POSSESSIVES)
