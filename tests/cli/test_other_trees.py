"""Trees that are not pages, from their files to the places of their patterns."""

import json
import random

import pytest

from tests.support import jsonl, orepipe


def shapes(outcome):
    return [(tree["labels"], tree["parents"]) for tree in outcome.records]


def read(format, text, *options, **how):
    return orepipe("dom2trees", "--from", format, *options, stdin=text, **how)


def test_json_values_follow_each_other_in_any_layout():
    text = '{"b":[1.50,{"c":null}],"a":"x"} 7\n[\n true\n]\n'
    assert shapes(read("json", text)) == [
        (["$", "a", "b", "[]", "[]", "c"], [-1, 0, 0, 2, 2, 4]),
        (["$"], [-1]),
        (["$", "[]"], [-1, 0]),
    ]
    first, *_ = read("json", text, "--values").records
    assert first["id"] == "<stdin>#1"
    assert first["labels"] == ["$", "a", "x", "b", "[]", "1.50", "[]", "c", "null"]


def test_a_value_may_span_many_reads(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([{"k": "v" * 99}] * 50_000, indent=1) + "\n{}")
    long, short = orepipe("dom2trees", "--from", "json", tmp_path).records
    assert (len(long["labels"]), short["labels"]) == (100_001, ["$"])


def test_deep_json_is_read_up_to_its_limit():
    assert shapes(read("json", "[" * 1200 + "]" * 1200))[0][1] == list(range(-1, 1199))
    assert "nested too deeply" in read("json", "[" * 10**6, status=1).stderr


@pytest.mark.parametrize(
    ("format", "good", "bad", "cause"),
    [
        ("json", '{"a":1}', '{"a":[1,', "not valid JSON"),
        ("json", '{"a":1}', '["\\ud800"]', "surrogate"),
        ("brackets", "(a b)", "(a (b c)", "never closed"),
        ("brackets", "(a b)", "words", "outside the brackets"),
        ("brackets", "{a{b}}", "{a{b}c}", "before the node's children"),
    ],
)
def test_a_bad_value_has_its_line_and_costs_only_itself(format, good, bad, cause):
    text = f"{good}\n{bad}\n{good}\n"
    failed = read(format, text, status=1)
    assert "<stdin>:2: " in failed.stderr and cause in failed.stderr
    assert len(failed.records) == 1
    assert len(read(format, text, "--skip-bad").records) == 2


def test_brackets_of_treebanks_and_of_lisp():
    text = """;; a comment (
( (S (NP (DT the) (NN cat))
     (: ;) (`` ") ('' ") ))
(say "a (b" ; why (
  ((f) x))
{a{b c}{\\{}}
"""
    assert shapes(read("brackets", text)) == [
        (
            ["S", "NP", "DT", "the", "NN", "cat", ":", ";", "``", '"', "''", '"'],
            [-1, 0, 1, 2, 1, 4, 0, 6, 0, 8, 0, 10],
        ),
        (["say", '"a (b"', "", "f", "x"], [-1, 0, 0, 2, 2]),
        (["a", "b c", "{"], [-1, 0, 0]),
    ]


def test_python_is_cut_into_functions_whose_idioms_have_places(tmp_path):
    code = "import os\n\ndef f(x):\n    return x.size\n\nclass A:\n    def g(y): return y.size\n"
    (tmp_path / "a.py").write_text(code)
    (tmp_path / "empty.py").write_text("")
    options = "--from python . --select FunctionDef --drop Load,arguments --label tag+@attr"
    trees = orepipe("dom2trees", *options.split(), cwd=tmp_path)
    assert [tree["id"] for tree in trees.records] == ["./a.py#1", "./a.py#2"]
    mining = "--closed --top 1 --where --id-key place"
    assert orepipe("treemine", *mining.split(), stdin=trees.stdout).records == [
        {
            "labels": ["FunctionDef", "Return", "Attribute[attr=size]", "Name"],
            "parents": [-1, 0, 1, 2],
            "support": 2,
            "trees": [{"id": f"./a.py:{line}", "nodes": [0, 1, 2, 3]} for line in (3, 7)],
        }
    ]


@pytest.mark.parametrize(
    ("format", "text", "right", "wrong", "named"),
    [
        ("python", "x = 1", "--select Name", "--select Typo", "--select Typo"),
        ("python", "x = 1", "--drop Store", "--drop store", "--drop store"),
        ("python", "x = 1", "--label tag+@id", "--label tag+@idd", "--label @idd"),
        ("html", "<nav role=a></nav><p>", "--drop nav", "--drop .nav", "--drop .nav"),
        ("html", "<nav role=a></nav><p>", "--label tag+@role", "--label tag+@rol", "--label @rol"),
    ],
)
def test_a_query_that_matches_nothing_is_reported(format, text, right, wrong, named):
    assert read(format, text, *right.split()).stderr == ""
    noted = read(format, text, *wrong.split()).stderr
    assert noted.endswith(f"no node matches {named}\n")


def test_a_syntax_error_has_its_line(tmp_path):
    (tmp_path / "a.py").write_text("x = 1\ndef f(:\n")
    failed = orepipe("dom2trees", "--from", "python", "a.py", cwd=tmp_path, status=1)
    assert "a.py:2: not valid Python" in failed.stderr


def test_links_in_any_order_and_either_format():
    rows = [("3", "1.0", "db"), ("9", "NULL", "job"), ("1", "", "get"), ("2", "1", "cache")]
    expected = [(["job"], [-1]), (["get", "db", "cache"], [-1, 0, 0])]
    table = "ID;Parent;Label\n" + "".join(";".join(row) + "\n" for row in rows)
    assert shapes(read("links", table)) == expected
    records = [dict(zip(("span", "up", "name"), row, strict=True)) for row in rows]
    keys = "--id-key", "span", "--parent-key", "up", "--label-key", "name"
    assert shapes(read("links", records, *keys)) == expected
    assert 'no "parent"' in read("links", records, *keys[:2], *keys[4:], status=1).stderr


@pytest.mark.parametrize(
    ("key", "labels"),
    [("start", ["get", "db", "auth", "cache"]), ("label", ["get", "auth", "cache", "db"])],
)
def test_sibling_links_are_sorted_by_a_column(key, labels):
    late = 1_700_000_000_000_000_000
    rows = [(2, 1, "cache", late + 1), (1, "", "get", 5), (3, 1, "auth", late), (4, 1, "db", 9)]
    names = "id", "parent", "label", "start"
    table = "".join(",".join(map(str, row)) + "\n" for row in [names, *rows])
    for links in (table, [dict(zip(names, row, strict=True)) for row in rows]):
        assert shapes(read("links", links, "--order-key", key)) == [(labels, [-1, 0, 0, 0])]
        assert 'no "end"' in read("links", links, "--order-key", "end", status=1).stderr


@pytest.mark.parametrize(
    ("early", "late", "is_read"),
    [
        ("9,5", "10", True),
        ("2027-01-31T10:00:00+02:00", "2027-01-31T09:00:00Z", True),
        ("2027-01-31T09:00:00.000000100Z", "2027-01-31T09:00:00.000000200Z", True),
        ("31.1.2027", "1.2.2027", False),
        ("900 ms", "1 s", False),
    ],
)
def test_siblings_are_never_sorted_by_how_a_time_is_spelt(early, late, is_read):
    table = f"id;parent;label;at\n1;;get;\n2;1;late;{late}\n3;1;early;{early}\n"
    outcome = read("links", table, "--order-key", "at", status=0 if is_read else 1)
    assert shapes(outcome) == [(["get", "early", "late"], [-1, 0, 0])] * is_read
    assert (f':3: siblings cannot be sorted by "{late}"' in outcome.stderr) != is_read


def test_links_in_a_workbook_are_refused_with_the_fix(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(b"PK\x03\x04\0")
    failed = orepipe("dom2trees", "--from", "links", tmp_path / "a.xlsx", status=1)
    assert "save the table as CSV" in failed.stderr


def test_links_whose_ids_are_unique_only_within_a_trace():
    rows = [("t1", 1, 0, "get"), ("t2", 2, 1, "db"), ("t1", 2, 1, "auth"), ("t2", 1, 0, "put")]
    names = "trace", "id", "parent", "label"
    table = "".join(",".join(map(str, row)) + "\n" for row in [names, *rows])
    for links in (table, [dict(zip(names, row, strict=True)) for row in rows]):
        found = read("links", links, "--id-key", "trace", "--id-key", "id").records
        assert [(tree["id"], tree["labels"]) for tree in found] == [
            ("t1/1", ["get", "auth"]),
            ("t2/1", ["put", "db"]),
        ]
        assert "--id-key GROUP" in read("links", links, status=1).stderr


@pytest.mark.parametrize(
    ("command", "record"),
    [
        ("treemine --top 1 --where", {"labels": ["a"], "parents": [-1]}),
        ("dom2trees --from jsonl", {"html": "<p>"}),
    ],
)
def test_an_id_key_that_a_record_lacks_is_an_error(command, record):
    failed = orepipe(*command.split(), "--id-key", "plaec", stdin=[record], status=1)
    assert ':1: no key "plaec"' in failed.stderr


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("c,b,x\nb,d,x\nd,b,x\n", ':4: the row "b" is its own ancestor, in a cycle (it has 2 more'),
        ("b,b,x\n", ':3: the row "b" is its own ancestor'),
        ("c,b,x\nb,z,x\n", ':4: the parent "z" is the id of no row (it has 1 more'),
        ("a,,y\n", ':3: the id "a" is already on line 2'),
    ],
)
def test_bad_links_are_refused_with_their_line(rows, message):
    table = "id,parent,label\na,,root\n" + rows
    assert message in read("links", table, status=1).stderr
    assert shapes(read("links", table, "--skip-bad")) == [(["root"], [-1])]


@pytest.mark.parametrize(("name", "text"), [("a.txt", "(S (NP cat))"), ("a.py", "x = '<b>'")])
def test_a_named_file_without_markup_is_not_a_page(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    assert (
        "json, brackets, python or links" in orepipe("dom2trees", tmp_path / name, status=1).stderr
    )
    assert orepipe("dom2trees", "--from", "html", tmp_path / name).records


@pytest.mark.parametrize("format", ["json", "brackets", "links", "python"])
def test_damaged_text_gives_trees_or_messages(format):
    rng = random.Random(format)
    pieces = [*'(){}[]",:; \\\n', "a", "1", '"k":', "\n(", "\n[", "\\ud800"]
    text = "".join(rng.choices(pieces, k=20_000))
    if format == "links":
        rows = (",".join(rng.choices(["", *map(str, range(99))], k=3)) for _ in range(150))
        text = "\n".join(["id,parent,label", *rows])
    outcome = read(format, text, "--skip-bad")
    assert "skipped" in outcome.stderr
    orepipe("treemine", "--top", 1, stdin=outcome.stdout)


def test_mined_patterns_are_counted_and_placed_in_other_trees(tmp_path):
    trees = [
        {"id": "t", "labels": list("axbc"), "parents": [-1, 0, 1, 0]},
        {"id": "u", "labels": list("ab"), "parents": [-1, 0]},
        {"id": "v", "labels": list("ayb"), "parents": [-1, 0, 1]},
    ]
    places = [{"id": id, "nodes": [0, node]} for id, node in zip("tuv", (2, 1, 2), strict=True)]
    mined = orepipe("treemine", "--min-count", 3, "--min-size", 2, "--where", stdin=trees)
    assert mined.records == [
        {"labels": ["a", "b"], "parents": [-1, 0], "support": 3, "trees": places}
    ]
    patterns = tmp_path / "patterns.jsonl"
    patterns.write_bytes(mined.stdout + jsonl([{"labels": ["new"], "parents": [-1]}]))
    counted = orepipe("treemine", "--count", patterns, "--where", stdin=trees).records
    assert counted == [
        *mined.records,
        {"labels": ["new"], "parents": [-1], "support": 0, "trees": []},
    ]
    sets = orepipe("treemine", "--count", patterns, "--induced", "--per-tree", stdin=trees).records
    assert [each["items"] for each in sets] == [[], ["a b -1"], []]
