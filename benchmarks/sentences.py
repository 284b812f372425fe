"""Corpora of single sentences with one untyped pair each, derived from the labelled documents.

Most relation data has this shape. It says nothing of how common a relation is, so a method must
find that out. The sentences of held-out relations are not used at all.
"""

import random
from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

from benchmarks import relations
from benchmarks.harness import Bench
from benchmarks.relations import Relation
from orepipe.miners.text.document import Document, Entity

TYPES = ("THING", "THING")
# The relation's share of the sentences. Each has two candidates, one each way round.
RARE, COMMON = (0.03, 0.06, 0.12), (0.25, 0.5, 0.8)
FEWEST_SENTENCES, MOST_SENTENCES, LARGEST_CORPUS = 50, 200, 2500
UNRELATED = ""


class Example(NamedTuple):
    text: str
    spans: tuple[tuple[int, int], tuple[int, int]]

    @property
    def pair(self) -> tuple[str, ...]:
        return tuple(" ".join(self.text[start:end].split()) for start, end in self.spans)


def derived(bench: Bench, shares, draws: int = 3) -> list[Relation]:
    """One corpus for each relation that has enough sentences, with one of these shares."""
    found = []
    for corpus in relations.HELD_OUT:
        examples = _examples(bench, corpus)
        for name in sorted(examples.keys() - {UNRELATED}):
            if len({each.text for each in examples[name]}) >= FEWEST_SENTENCES:
                chance = random.Random(f"{corpus} {name} {shares}")
                found.append(_mixed(corpus, name, examples, chance.choice(shares), draws, chance))
    return found


def _examples(bench: Bench, corpus: str) -> dict[str, list[Example]]:
    documents, gold = relations.files(bench, corpus)
    stated = defaultdict(set)
    for each in gold:
        (left, right), (lefts, rights) = each["record"], each.get("aliases", ([], []))
        for document in each["docs"]:
            for pair in ((a, b) for a in {left, *lefts} for b in {right, *rights}):
                stated[document, pair].add(each["relation"])
    held_out, examples = set(relations.HELD_OUT[corpus].split()), defaultdict(list)
    for document in relations.read(documents):
        for start, end in document.sentences:
            inside = [
                (a - start, b - start) for a, b, _ in document.entities if start <= a < b <= end
            ]
            for one, other in combinations(inside, 2):
                both = [Example(document.text[start:end], s) for s in ((one, other), (other, one))]
                names = [stated.get((document.id, each.pair), set()) for each in both]
                if one[1] > other[0] or held_out & set().union(*names):
                    continue
                for example, its_names in zip(both, names, strict=True):
                    for name in its_names if any(names) else [UNRELATED]:
                        examples[name].append(example)
    return examples


def _mixed(corpus, name, examples, share, draws, chance) -> Relation:
    """The other relations are about equally common, and up to half of the rest have none."""
    stating = list({each.text: each for each in examples[name]}.values())
    count = min(len(stating), MOST_SENTENCES, int(LARGEST_CORPUS * share))
    chosen = {each.text: each for each in chance.sample(stating, count)}
    pairs = sorted({each.pair for each in chosen.values()})
    taken, others = {each.text for each in stating}, sorted(examples.keys() - {name})
    unrelated = chance.choice([0, 0.2, 0.5])
    for _ in range(20 * LARGEST_CORPUS):
        if len(chosen) >= count / share:
            break
        kind = UNRELATED if chance.random() < unrelated else chance.choice(others)
        if (example := chance.choice(examples[kind])).text not in taken:
            chosen.setdefault(example.text, example)
    documents = [
        Document(str(number), text, sorted(Entity(*span, TYPES[0]) for span in spans))
        for number, (text, spans) in enumerate(chance.sample(list(chosen.values()), len(chosen)))
    ]
    known = {each.pair for each in examples[name]}
    present = {pair for each in chosen.values() for pair in (each.pair, each.pair[::-1])}
    gold = [{"record": pair} for pair in sorted(known & present)]
    seeds = [chance.sample(pairs, 5) for _ in range(draws)]
    return Relation(corpus, name, TYPES, seeds, None, gold, documents)
