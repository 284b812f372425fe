"""Invented corpora in which a few templates state a relation, and others only seem to."""

import random
import re
from typing import NamedTuple

from orepipe.miners.text.document import Document, Entity

# The types, the templates that state the relation, and those that do not.
RELATIONS = {
    "home": (
        ("ORG", "LOC"),
        """{A} is based in {B}. | {A}, headquartered in {B}, said profits rose.
        | The {B}-based {A} announced a new product. | {A} has its headquarters in {B}.
        | Shares of {A}, which is based in {B}, fell on Monday.""",
        """{A} opened a store in {B}. | {A} sells its products in {B}.
        | Analysts in {B} praised {A}.
        | {A} sent a delegation to {B} last week. | Protesters in {B} criticised {A} on Friday.
        | {A} cut 200 jobs in {B}.""",
    ),
    "birthplace": (
        ("PER", "LOC"),
        """{A} was born in {B}. | Born in {B}, {A} studied law.
        | {A}, a native of {B}, won the prize. | {A} was born and raised in {B}.""",
        """{A} died in {B}. | {A} visited {B} last year. | {A} gave a concert in {B}.
        | A street in {B} is named after {A}. | {A} was arrested in {B}.""",
    ),
    "chief": (
        ("ORG", "PER"),
        """{B} is the chief executive of {A}. | {A} chief executive {B} said sales had grown.
        | {B}, chief executive of {A}, declined to comment. | {A} is led by {B}.""",
        """{B} criticised {A} in a speech. | {A} sued {B} for fraud. | {B} bought shares of {A}.
        | {B}, a customer of {A}, complained.""",
    ),
    "takeover": (
        ("ORG", "ORG"),
        """{A} acquired {B} for 40 million dollars. | {B} was acquired by {A}.
        | {A} agreed to buy {B}. | {A} completed its takeover of {B}.""",
        """{A} sued {B} over patents. | {A} competes with {B}. | {A} and {B} reported earnings.
        | {A} signed a supply deal with {B}.""",
    ),
    # All that tells these apart is one verb.
    "supplier": (
        ("ORG", "ORG"),
        """{A} announced that it will supply {B}. | {A} announced that it has begun to supply {B}.
        | {A} announced that it will equip {B}. | {B} announced that it will be supplied by {A}.""",
        """{A} announced that it will fight {B}. | {A} announced that it has overtaken {B}.
        | {A} announced that it will leave {B}. | {A} announced that it has begun to audit {B}.
        | {A} announced that it will copy {B}. | {A} announced that it blames {B}.""",
    ),
    # The name in the apposition is the nearer one, and the wrong one.
    "seat": (
        ("ORG", "LOC"),
        """{A} is located in {B}. | {A}, a partner of [{V} ORG], is located in {B}.
        | {A}, which supplies [{V} ORG], has its seat in {B}.""",
        """{A} is popular in {B}. | {A}, a client of [{V} ORG], was fined in {B}.""",
    ),
    # Each decoy has a verb of its own, {V}, in the very words that state the relation.
    "sponsor": (
        ("ORG", "ORG"),
        """{A} stated that it had backed {B}. | {A} stated that it had chosen to back {B}.
        | {A} stated that it had chosen to fund {B}.""",
        """{A} stated that it had {V}ed {B}. | {A} stated that it had chosen to {V} {B}.""",
    ),
}


class Planted(NamedTuple):
    documents: list[Document]
    facts: list[tuple[str, str]]
    types: tuple[str, str]


def tagged(id, markup):
    """A document from text in which an entity is written `[Oslo LOC]`."""
    text, entities = "", []
    for plain, name, type in re.findall(r"([^\[]*)(?:\[([^\]]+) (\w+)\])?", markup):
        text += plain + name
        if name:
            entities.append(Entity(len(text) - len(name), len(text), type))
    return Document(str(id), text, entities)


def new_name(chance):
    return "".join(
        chance.choice("bcdfgklmnprstv") + chance.choice("aeiou") for _ in range(4)
    ).title()


def planted(relation, seed, sizes=(7, 9, 15, 30, 60, 200)):
    """Size, repetition, noise and the length of documents all vary with the seed."""
    types, *groups = RELATIONS[relation]
    stating, other = ([each.strip() for each in group.split("|")] for group in groups)
    chance = random.Random(f"{relation}{seed}")
    size, repeats = chance.choice(sizes), chance.choice([1, 1, 2, 3, 4])
    stating = stating[: chance.choice([1, 2, 3, len(stating)])]
    other = chance.sample(other, chance.choice([1, 2, len(other)]))
    seconds = [new_name(chance) for _ in range(size // 2 if types[1] == "LOC" else size)]
    facts = [(new_name(chance), chance.choice(seconds)) for _ in range(size)]
    lines = [(chance.choice(stating), f) for f in facts for _ in range(chance.randint(1, repeats))]
    strangers = chance.random() < 0.5
    for _ in range(int(len(lines) * chance.choice([0.3, 1, 2, 4]))):
        first = new_name(chance) if strangers else chance.choice(facts)[0]
        lines.append((chance.choice(other), (first, chance.choice(seconds))))
    chance.shuffle(lines)
    marked = [
        t.format(A=f"[{a} {types[0]}]", B=f"[{b} {types[1]}]", V=(b[-2:] + a).lower())
        for t, (a, b) in lines
    ]
    length = chance.choice([1, 1, 3, 12])
    documents = [
        tagged(at, " ".join(marked[at : at + length])) for at in range(0, len(marked), length)
    ]
    return Planted(documents, facts, types)
