"""Corpora of single sentences, most with one untyped pair, derived from the labelled documents.

Most relation data has this shape. It says nothing of how common a relation is, so a method must
find that out. The sentences of held-out relations are not used at all.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

from benchmarks import relations
from benchmarks.harness import Bench
from benchmarks.relations import Relation
from orepipe.miners.extraction.settings import Settings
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


def typed(bench: Bench) -> list[Relation]:
    """Single sentences with all their entities, chosen so that many of them state the relation."""
    found, corpora = [], {}
    for relation in relations.for_fitting(bench):
        if relation.corpus not in ("redocred", "jacred"):
            continue
        if relation.corpus not in corpora:
            corpora[relation.corpus] = [s for each in relation.documents() for s in _split(each)]
        types, stating, others = Settings(relation.types).entity_types, {}, []
        for each in corpora[relation.corpus]:
            sides = ([each.text[a:b] for a, b, t in each.entities if t == type] for type in types)
            pairs = [pair for pair in product(*sides) if pair[0] != pair[1]]
            if right := [pair for pair in pairs if relation.matches(pair)]:
                stating[each.id] = each, right
            elif pairs:
                others.append(each)
        if len(stating) >= FEWEST_SENTENCES:
            chance = random.Random(f"{relation.corpus} {relation.name}")
            chosen = chance.sample(list(stating.values()), min(len(stating), MOST_SENTENCES))
            count = min(len(others), round(len(chosen) * chance.choice((0.3, 1, 3))))
            documents = [each for each, _ in chosen] + chance.sample(others, count)
            pairs = sorted({pair for _, right in chosen for pair in right})
            gold = [relation.gold[at] for at in sorted({min(relation.matches(p)) for p in pairs})]
            seeds = [chance.sample(pairs, 5) for _ in range(3)]
            found.append(replace(relation, draws=seeds, gold=gold, derived=documents))
    return found


def _split(document: Document) -> Iterator[Document]:
    for start, end in document.sentences:
        inside = [
            Entity(a - start, b - start, type)
            for a, b, type in document.entities
            if start <= a < b <= end
        ]
        yield Document(f"{document.id}:{start}", document.text[start:end], inside)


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
        for sentence in _split(document):
            for one, other in combinations([each[:2] for each in sentence.entities], 2):
                both = [Example(sentence.text, spans) for spans in ((one, other), (other, one))]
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
