import json
import random

import pytest

from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.formats.trees.forest import read_forest
from orepipe.formats.trees.records import parse_tree, tree_record
from orepipe.miners.core.errors import DataError
from orepipe.miners.parallel.tasks import Runner
from tests.miners.trees.oracle import random_tree


def read(tmp_path, content, format="jsonl"):
    """Each tree as `(id, labels, parents, marks)`, and the errors."""
    path = tmp_path / "trees"
    path.write_bytes(content)
    errors = []
    forest, _ = read_forest([Source(str(path), format, skip=errors.append)], Runner(2), ids=True)
    offsets = forest.labels.offsets
    trees = [
        (
            forest.ids[tree],
            [forest.names[label] for label in forest.labels[tree]],
            list(forest.parents[offsets[tree] : offsets[tree + 1]]),
            {name: nodes[tree] for name, nodes in forest.marks.items() if nodes[tree] >= 0},
        )
        for tree in range(len(forest))
    ]
    return trees, errors


def damaged(rng, line):
    for _ in range(rng.choice([0, 1, 1, 2])):
        at = rng.randrange(len(line))
        line = line[:at] + rng.choice(["", *'-019.e",:[]{} \\']) + line[at + rng.randint(0, 1) :]
    return line


def test_the_kernel_agrees_with_orjson_on_damaged_lines(tmp_path):
    rng = random.Random(0)
    lines = []
    for number in range(4000):
        tree = random_tree(rng, rng.randint(1, 5), ["a", 7, "é"], marks=rng.choice(["", "m", "mn"]))
        tree.id = rng.choice([number, f"t{number}"])
        pairs = [*tree_record(tree).items(), ("other", {"k": [1.5, None]})]
        rng.shuffle(pairs)
        separators = rng.choice([(",", ":"), (", ", ": ")])
        lines.append(
            damaged(rng, json.dumps(dict(pairs), separators=separators, ensure_ascii=False))
        )
    expected = []
    for number, line in enumerate(lines, 1):
        try:
            tree = parse_tree(jsonl.loads(line.encode()), number)
        except DataError:
            continue
        expected.append((tree.id, tree.labels, tree.parents, tree.marks))
    assert 1000 < len(expected) < 3000
    assert read(tmp_path, "\n".join(lines).encode())[0] == expected


def test_chunks_join_into_one_forest(tmp_path):
    records = [{"labels": ["r", f"{n % 999}"], "parents": [-1, 0]} for n in range(60_000)]
    trees, _ = read(tmp_path, "\n".join(map(json.dumps, records)).encode())
    assert trees == [(str(n), each["labels"], [-1, 0], {}) for n, each in enumerate(records, 1)]


@pytest.mark.parametrize("line", ["5 5 5 1 2 -1 3 -1", "5\t5  4 1 2 -1 3 ", "5 5 6 1 2 -1 3 -1 -1"])
def test_zakis_format_with_any_number_of_closing_steps(tmp_path, line):
    assert read(tmp_path, line.encode(), "zaki") == ([("5", ["1", "2", "3"], [-1, 0, 0], {})], [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 1 5 1 2 -1", "token count differs"),
        ("1 1", "expected two ids"),
        ("a b c d", "expected two ids"),
        ("1 1 0", "not one tree"),
        ("1 1 3 1 -1 2", "not one tree"),
        ("1 1 3 1 -1 -1", "not one tree"),
    ],
)
def test_a_bad_line_of_zakis_format(tmp_path, line, cause):
    trees, (error,) = read(tmp_path, f"0 0 1 a\n\n{line}\n2 2 1 b\n".encode(), "zaki")
    assert [labels for _, labels, _, _ in trees] == [["a"], ["b"]]
    assert error.line == 3
    assert cause in error.cause
