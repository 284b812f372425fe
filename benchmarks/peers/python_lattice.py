"""`LIBRARY FILE.cxt`: each concept's intent with those of its upper covers, as JSONL."""

import json
import sys
from pathlib import Path


def with_concepts(path):
    import concepts

    for concept in concepts.load_cxt(path, encoding="utf-8").lattice:
        yield concept.intent, [upper.intent for upper in concept.upper_neighbors]


def with_caspailleur(path):
    import caspailleur

    table = caspailleur.io.read_cxt(Path(path).read_text(encoding="utf-8"))
    found = caspailleur.mine_concepts(table, to_compute=["intent", "support", "next_concepts"])
    intents = list(found["intent"])
    for intent, upper in zip(intents, found["next_concepts"], strict=True):
        yield intent, [intents[number] for number in upper]


def with_orepipe(path):
    from orepipe.formats.io.source import Source
    from orepipe.formats.sets.reader import read_sets
    from orepipe.miners.concepts import concepts

    found = list(concepts(read_sets([Source(path, "cxt")])))
    for concept in found:
        yield concept.intent, [found[number].intent for number in concept.upper]


for intent, upper in globals()[f"with_{sys.argv[1]}"](sys.argv[2]):
    print(json.dumps([sorted(intent), sorted(map(sorted, upper))]))
