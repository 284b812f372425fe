"""Thesauri that cover only a part of the words, drawn from the fully labelled benchmarks.

Draws below `FIRST_HELD_OUT` are for fitting, and the others for the figures in the manual.
"""

import random
from collections import Counter
from typing import NamedTuple

from benchmarks.harness import Bench, read_records

FIRST_HELD_OUT = 3000
# Roget's heads and the Japanese classes are too small for a glossary. Their groups are used: the
# labels that share so many leading characters.
GROUPED = {
    "en-bigram.lexname": None,
    "en-bigram.roget": 6,
    "ja-case.wlsp": 4,
    "ja-trigram.wlsp": 4,
}


class Labelled(NamedTuple):
    name: str
    features: dict[str, dict[str, float]]
    truth: dict[str, list[str]]

    @classmethod
    def read(cls, bench: Bench, name: str, grouped: bool = True) -> "Labelled":
        sets = read_records(bench.data(f"words/{name.partition('.')[0]}.features.jsonl"))
        length = GROUPED[name] if grouped else None
        truth = {
            each["id"]: sorted({label[:length] for label in each["labels"]})
            for each in read_records(bench.data(f"words/{name}.jsonl"))
        }
        return cls(name, {each["id"]: each["items"] for each in sets}, truth)

    def glossary(
        self, number: int, classes=(3, 4), sizes=(120,), skipped=0
    ) -> dict[str, list[str]]:
        """Half of the words whose labels all lie in a few classes (20 or more), up to a size."""
        draw = random.Random(f"{self.name} {number}")
        alone = Counter(labels[0] for labels in self.truth.values() if len(labels) == 1)
        usable = sorted(label for label, count in alone.most_common()[skipped:] if count >= 10)
        words: list[str] = []
        while len(words) < 40:
            chosen = set(draw.sample(usable, draw.choice(classes)))
            words = [word for word, labels in self.truth.items() if chosen.issuperset(labels)]
        size = min(draw.choice(sizes), len(words) // 2)
        return {word: self.truth[word] for word in draw.sample(words, size)}

    def small_glossary(self, number: int) -> dict[str, list[str]]:
        """Harder: without the five largest classes, few of the unknown words belong in it."""
        return self.glossary(number, skipped=5)

    def any_glossary(self, number: int) -> dict[str, list[str]]:
        return self.glossary(number, range(1, 9), (20, 40, 60, 90, 120))

    def tiny_glossary(self, number: int) -> dict[str, list[str]]:
        """As one types it for a first try: a handful of words for each class."""
        return self.glossary(number, range(3, 7), (16, 24, 32))

    def part(self, number: int) -> dict[str, list[str]]:
        """From 3% to 90% of the words of all the classes, or of some.

        A third of the draws favour the words that have many features, as real thesauri do.
        """
        draw = random.Random(f"{self.name} part {number}")
        classes = sorted({label for labels in self.truth.values() for label in labels})
        chosen = set(draw.sample(classes, round(len(classes) * draw.choice((0.3, 0.6, 1, 1)))))
        entries = {word: sorted(chosen.intersection(row)) for word, row in self.truth.items()}
        bias = draw.choice((0, 0, 1))
        words = [word for word, labels in entries.items() if labels]
        words.sort(key=lambda word: draw.expovariate(len(self.features[word]) ** bias))
        size = len(words) * draw.choice((0.03, 0.1, 0.3, 0.5, 0.7, 0.9))
        return {word: entries[word] for word in words[: max(round(size), 10)]}

    def sample(self, number: int, kept=()) -> "Labelled":
        """A smaller input, with the `kept` words in it."""
        draw = random.Random(f"{self.name} sample {number}")
        words = {*kept, *draw.sample(list(self.truth), draw.choice((50, 150, 500, 1500)))}
        features = {word: items for word, items in self.features.items() if word in words}
        return Labelled(self.name, features, {word: self.truth[word] for word in features})


def planted(number: int) -> tuple[Labelled, dict[str, list[str]]]:
    """Classes with features of their own, of which a thesaurus has a part of some."""
    draw = random.Random(f"planted {number}")
    listed = draw.randint(1, 8)
    classes, size = listed + draw.choice((0, 0, 1, 4, 12, 30)), draw.choice((6, 12, 40, 100))
    signs, pool, noise = draw.randint(2, 6), draw.choice((6, 12, 30)), draw.randint(2, 12)
    share = draw.choice((0.25, 0.5, 0.7))
    features, truth, thesaurus = {}, {}, {}
    for label in range(classes):
        for member in range(size):
            word = "".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=8))
            names = [f"{label}.{each}" for each in draw.sample(range(pool), signs)]
            names += [str(int(200 ** draw.random())) for _ in range(noise)]
            features[word] = {name: draw.randint(1, 9) for name in names}
            truth[word] = [str(label)]
            if label < listed and member < share * size:
                thesaurus[word] = truth[word]
    return Labelled("planted", features, truth), thesaurus
