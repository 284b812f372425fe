import json
import os
import random

import pytest

from orepipe.formats.io.source import Source
from orepipe.formats.sets.reader import SET_FORMATS, read_sets, stream_sets
from orepipe.miners.core.errors import DataError
from orepipe.miners.core.transactions import Transactions
from tests.formats.reading import read, refusal, saved, sets_of

CLEAN = '{"id":"x","items":["a","b\u2028"]}\n["b",7]\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n \n"),
        CLEAN.rstrip(),
        CLEAN.replace("\u2028", "\\u2028").replace(",", " ,\t"),
    ],
)
def test_jsonl_as_it_is_saved(tmp_path, content):
    sets = read(tmp_path, "a.jsonl", content, ids=True)
    assert list(sets.sets()) == [["a", "b\u2028"], ["b", "7"]]
    assert sets.ids == ["x", "2"]


def test_items_are_text_and_count_once(tmp_path):
    assert sets_of(tmp_path, "a.jsonl", '[7,"7",1.5,true]\n[]\n["a","a"]') == [
        ["7", "1.5", "true"],
        [],
        ["a"],
    ]


def test_every_escaped_letter(tmp_path):
    names = [f"<{chr(code)}\\" for code in (*range(0xD800), *range(0xE000, 0x10010))]
    content = "\n".join(json.dumps([name]) for name in names)
    assert read(tmp_path, "a.jsonl", content).names == names


def test_weights(tmp_path):
    content = '{"items":{"a":3,"b":99999999999,"a":4}}\n{"items":{"b":0.5}}\n["c","c"]'
    assert read(tmp_path, "a.jsonl", content, weights=True).weights.tolist() == [
        4,
        99999999999,
        0.5,
        1,
    ]
    assert "0 or more" in refusal(tmp_path, "a.jsonl", '{"items":{"a":-1}}', weights=True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("[123456789012345678901234567890]", "too large to keep exactly"),
        ('["\\ud800"]', "not valid JSON"),
        ('{"items":[],"x":"\\ud800"}', "not valid JSON"),
        ("[NaN]", "not valid JSON"),
        ('["a",null]', "an item is null"),
        ('[{"items":["a"]},{"items":["b"]}]', "jq -c"),
        ('[["a"],["b"]]', "jq -c"),
        ("{", "jq -c"),
        ('{"items":"a b"}', "must be a list"),
        ('{"items":{"a":false}}', "must be a number"),
        ('{"labels":["a"],"parents":[-1]}', "but got a tree"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    said = refusal(tmp_path, "a.jsonl", f'["a"]\n\n{line}\n')
    assert "a.jsonl:3:" in said
    assert message in said


def test_other_keys(tmp_path):
    content = '{"order":5,"items":3,"goods":["a"]}'
    sets = read(tmp_path, "a.jsonl", content, id_key="order", items_key="goods", ids=True)
    assert (sets.ids, sets.names) == (["5"], ["a"])
    assert '"goods"' in refusal(tmp_path, "a.jsonl", content, items_key="good")
    assert "--id-key" in refusal(
        tmp_path, "a.jsonl", content, id_key="ord", items_key="goods", ids=True
    )


def oracle(line):
    """What the standard library makes of a line, or None if it is no set."""
    try:
        record = json.loads(line)
    except ValueError:
        return None
    if isinstance(record, dict):  # a key matches with any spacing
        record = {"".join(key.split()): value for key, value in record.items()} | record
    items = record.get("items") if isinstance(record, dict) else record
    if isinstance(items, dict):
        sound = all(type(weight) in (int, float) for weight in items.values())
        items = [item for item, weight in items.items() if weight]
    else:
        sound = isinstance(items, list) and all(isinstance(x, str | int | float) for x in items)
    if sound:
        return list(dict.fromkeys(x if isinstance(x, str) else json.dumps(x) for x in items))
    return None


def test_mangled_lines_agree_with_the_standard_library(tmp_path):
    rng = random.Random(1)
    seeds = [
        '{"id":1,"x":[{"y":-1.5},true,null,"\\n\\u00e9"],"items":["a",10,"é"]}',
        '{"items": {"a": 1, "b": 20}, "z": {}}',
        '["a", -3, "b\\"c", "\\u00E9\\u6771\\\\u07ff"]',
    ]
    lines = []
    for _ in range(20_000):
        letters = list(rng.choice(seeds))
        for _ in range(rng.randrange(3)):
            at = rng.randrange(len(letters))
            letters[at : at + rng.randrange(2)] = rng.choice(["", *'{}[]",:\\ \t-.1u'])
        lines.append("".join(letters))
    skipped = []
    sets = read_sets([saved(tmp_path, "a.jsonl", "\n".join(lines), skip=skipped.append)])
    expected = list(map(oracle, lines))
    assert [error.line for error in skipped] == [n for n, x in enumerate(expected, 1) if x is None]
    assert list(sets.sets()) == [items for items in expected if items is not None]
    assert set(sets.names) == {name for items in sets.sets() for name in items}


def test_fimi(tmp_path):
    content = "0 1 1 \n\n 2\t0,3\r\n\n \n"
    assert sets_of(tmp_path, "a.dat", content) == [["0", "1"], [], ["2", "0", "3"]]
    assert "--from jsonl" in refusal(tmp_path, "a.dat", '["a"]')


def test_sources_share_names_and_row_numbers(tmp_path):
    files = {"a.dat": "1 2\n", "b.jsonl": "[2,3]", "c.csv": ",3,4\nx,X,\n"}
    sets = read_sets([saved(tmp_path, *file) for file in files.items()], ids=True)
    assert (sets.names, list(sets.rows)) == (["1", "2", "3", "4"], [[0, 1], [1, 2], [2]])
    assert sets.ids == ["1", "2", "x"]


@pytest.mark.parametrize("format", SET_FORMATS.extensions)
def test_an_empty_file_has_no_sets(tmp_path, format):
    assert len(read(tmp_path, "a", "", format=format)) == 0


@pytest.mark.parametrize(
    ("format", "lines", "expected"),
    [
        ("jsonl", [b'["a"]\n["b', b'"]\n'], [["a"], ["b"]]),
        ("fimi", [b"1 2\n", b"3\n"], [["1", "2"], ["3"]]),
        ("baskets", [b"a\n", b'b;"c\nd"\n'], [["a"], ["b", "c\nd"]]),
        ("table", [b"k,l\n1,2\n", b"3,4\n"], [["k=1", "l=2"], ["k=3", "l=4"]]),
    ],
)
def test_a_slow_pipe_yields_each_row_with_only_its_own_names(format, lines, expected):
    reader, writer = os.pipe()
    batches = stream_sets(Source(f"/dev/fd/{reader}", format))
    for line, items in zip(lines, expected, strict=True):
        os.write(writer, line)
        batch = next(batches)
        assert (list(batch.sets()), batch.names) == ([items], items)
    os.close(writer)
    assert list(batches) == []
    os.close(reader)


def test_rows_before_a_bad_line_are_streamed(tmp_path):
    batches = stream_sets(saved(tmp_path, "a.jsonl", '["a"]\n["b",null]\n["c"]\n'))
    assert next(batches).names == ["a"]
    with pytest.raises(DataError, match=":2:"):
        next(batches)


def test_slices_join_to_the_whole():
    rng = random.Random(2)
    rows = [rng.sample("abcdefg", rng.randrange(5)) for _ in range(30)]
    first, second = Transactions.from_sets(rows[:20]), Transactions.from_sets(rows[20:])
    parts = [first.slice(0, 7), first.slice(7, 7), first.slice(7, 99), first.slice(99), second]
    assert list(Transactions.concat(parts).sets()) == rows


def test_a_skipped_fimi_line_is_no_empty_set(tmp_path):
    skipped = []
    source = saved(tmp_path, "a.dat", b"1\n\xff\n\xfe\n2\n\xff\n", skip=skipped.append)
    assert list(read_sets([source]).sets()) == [["1"], ["2"]]
    assert [error.line for error in skipped] == [2, 3, 5]
