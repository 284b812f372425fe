import csv
import json
import re
from array import array
from random import Random

import pytest

from orepipe.formats.sets.answers import AnswerLines
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.itemsets.query import ItemsetQuery
from orepipe.miners.itemsets.sets import find_itemsets
from orepipe.miners.parallel.tasks import Runner

AWKWARD = ["=1+1", "-2", "a, b", 'say "hi"', "two\nlines", " pad", "", "(3)", "=>", "東京", "a b"]


def items_of(text, separator):
    """Reads a list of names back: each is a JSON string, or runs up to the separator."""
    names = re.findall(rf'("(?:[^"\\]|\\.)*"|.+?)(?:{separator}|$)', text)
    return [json.loads(name) if name.startswith('"') else name for name in names]


@pytest.mark.parametrize("to", ["jsonl", "csv", "fimi"])
def test_awkward_names_can_be_read_back(to):
    sets = [[index] for index in range(len(AWKWARD))] + [range(len(AWKWARD))]
    text, _ = AnswerLines({"items": AWKWARD, "support": int}, to)((Ragged.from_rows(sets), 4))
    lines = text.decode().splitlines()
    if to == "jsonl":
        read = [json.loads(line)["items"] for line in lines]
    elif to == "csv":
        cells = [cell for cell, _ in csv.reader(lines)]
        assert not any(cell.lstrip()[0] in "=+-@" for cell in cells)
        read = [items_of(cell, ", ") for cell in cells]
    else:
        read = [items_of(line.removesuffix(" (4)"), " ") for line in lines]
    assert read == [[AWKWARD[index] for index in row] for row in sets]


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ("jsonl", '{"items":["a"],"support":5}\n{"items":["b"],"support":2,"low":true}\n'),
        ("csv", 'items,support,low\n"a",5,false\n"b",2,true\n'),
        ("fimi", "a (5)\nb (2)\n"),
    ],
)
def test_flags(to, expected):
    writer = AnswerLines({"items": "ab", "support": int, "low": bool}, to)
    lines, _ = writer((Ragged.from_rows([[0], [1]]), array("q", [5, 2]), array("i", [0, 1])))
    assert (writer.header() + lines).decode() == expected


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ("jsonl", '{"if":["a","b"],"then":["c"],"support":4,"confidence":0.8}\n'),
        ("csv", 'if,then,support,confidence\n"a, b","c",4,0.8\n'),
        ("fimi", "a b => c (4, 0.8)\n"),
    ],
)
def test_rules(to, expected):
    writer = AnswerLines({"if": "abc", "then": "abc", "support": int, "confidence": float}, to)
    sides = Ragged.from_rows([[0, 1]]), Ragged.from_rows([[2]])
    lines, _ = writer((*sides, array("q", [4]), array("d", [0.8])))
    assert (writer.header() + lines).decode() == expected


@pytest.mark.parametrize("to", ["jsonl", "csv", "fimi"])
@pytest.mark.parametrize("names", ["abcdefghijklm", [*AWKWARD, "long" * 30, "z" * 17]])
def test_cubes_are_written_as_their_sets_are(to, names):
    for seed in range(20):
        random = Random(seed)
        rows = [random.sample(names, random.randint(1, len(names))) for _ in range(4)]
        query = ItemsetQuery(Threshold(count=1), min_size=random.randint(1, 3), kind="all")
        answer = find_itemsets(Transactions.from_sets(rows), query, Runner(1))
        writer = AnswerLines(answer.fields, to, extra={"support_max": "support"})
        assert list(answer.packed(writer)) == list(answer.batches(writer))
