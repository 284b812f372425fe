import random
import signal
import subprocess
import time

import pytest

from orepipe.formats.trees.records import tree_record
from tests.cli.contract import Contract
from tests.miners.trees import oracle
from tests.support import ENVIRONMENT, OREPIPE, jsonl, orepipe, shell

CELL = {"id": "cell", "labels": ["td", "b", "x", "br", "y"], "parents": [-1, 0, 1, 0, 0]}
PLAIN = {"id": "plain", "labels": ["td", "x", "br", "y"], "parents": [-1, 0, 0, 0]}
ROW = {"id": "row", "labels": ["tr", "td", "x", "td", "y"], "parents": [-1, 0, 1, 0, 3]}
TREES = [CELL, PLAIN, ROW]
# Far too many patterns to finish.
ENDLESS = [{"labels": [str(node) for node in range(60)], "parents": [-1] + [0] * 59}]

CONTRACT = Contract(options=["--min-count", "2"], input=jsonl(TREES))


def treemine(*options, stdin=TREES, **more):
    return orepipe("treemine", *options, stdin=stdin, **more)


def encodings(*options, **more):
    return treemine("--to", "zaki", *options, **more).text.splitlines()


def test_writes_tree_records_with_marks_and_support():
    assert treemine("--mark", "x", "--mark", "y", "--min-count", 2).text == (
        '{"labels":["td","@x","br","@y"],"parents":[-1,0,0,0],"marks":{"x":1,"y":3},"support":2}\n'
        '{"labels":["td","@x","@y"],"parents":[-1,0,0],"marks":{"x":1,"y":2},"support":2}\n'
    )


def test_a_root_and_a_shared_node_can_be_marks():
    trees = [{**tree, "marks": {"top": 0, "b": 1, "a": 1}} for tree in TREES]
    assert encodings("--min-count", 3, "--max-size", 0, stdin=trees) == ["@top @a+b -1 - 3"]


def test_a_label_that_looks_like_a_mark_is_not_one():
    tree = {"labels": ["r", "@m", "x"], "parents": [-1, 0, 0], "marks": {"m": 2}}
    found = treemine("--min-count", 1, "--maximal", stdin=[tree]).records
    assert [(each["labels"], each["marks"]) for each in found] == [(["r", "@m", "@m"], {"m": 2})]


@pytest.mark.parametrize("flags", [[], ["--closed"], ["--maximal", "--induced"], ["--by-root"]])
def test_equals_brute_force(flags):
    rng = random.Random(1)
    trees = [oracle.random_tree(rng, 8, "ab", marks="m") for _ in range(25)]
    options = {flag[2:].replace("-", "_"): True for flag in flags}
    records = treemine("--min-count", 2, *flags, stdin=map(tree_record, trees)).records
    found = {(tuple(each["labels"]), tuple(each["parents"])): each["support"] for each in records}
    assert found == oracle.frequent(trees, 2, **options)


def test_by_root_takes_support_within_each_group_and_reports_small_ones():
    outcome = treemine("--by-root", "--maximal", "--min-support", "100%", "--to", "zaki")
    assert outcome.text == "td x -1 br -1 y -1 - 2\n"
    assert "the group with the root tr: it has 1 of 2 trees" in outcome.stderr
    assert len(encodings("--by-root", "--maximal", "--min-support", 1, "--min-group", 1)) == 2


def test_greedy_finds_one_template_for_each_layout():
    found = encodings("--greedy", 2, "--min-count", 2, stdin=[CELL, CELL, ROW, ROW])
    assert sorted(found) == ["td b x -1 -1 br -1 y -1 - 2", "tr td x -1 -1 td y -1 -1 - 2"]


def test_per_tree_gives_every_tree_its_patterns():
    other = {"labels": ["p"], "parents": [-1]}
    outcome = treemine("--per-tree", "--closed", "--min-count", 2, stdin=[*TREES, other, ROW])
    row = ["td x -1", "td y -1", "tr td x -1 -1 td y -1 -1"]
    assert {each["id"]: sorted(each["items"]) for each in outcome.records} == {
        "cell": ["td x -1", "td x -1 br -1 y -1", "td y -1"],
        "plain": ["td x -1", "td x -1 br -1 y -1", "td y -1"],
        "row": row,
        "4": [],
    }
    assert [each["id"] for each in outcome.records] == ["cell", "plain", "row", "4", "row"]


def test_awkward_labels_stay_one_token_and_stay_text():
    tree = [{"labels": ["-1", "a b", "\x1b[31m", "[red]"], "parents": [-1, 0, 1, 0]}]
    options = "--maximal", "--min-count", 1
    assert encodings(*options, stdin=tree) == ['"-1" "a b" "\\u001b[31m" -1 -1 [red] -1 - 1']
    assert treemine(*options, "--to", "tree", stdin=tree).text == (
        '"-1"  (support 1)\n├── "a b"\n│   └── "\\u001b[31m"\n└── [red]\n\n'
    )


def test_the_threshold_is_exact():
    trees = [{"labels": [label], "parents": [-1]} for label in "a" * 7 + "bcdefg" * 3]
    assert encodings("--min-support", "0.28", stdin=trees) == ["a - 7"]
    assert encodings("--min-support", "28.01%", stdin=trees) == []
    assert "5% or --min-count 5" in treemine("--min-support", 5, status=2).stderr
    assert "--min-support" in treemine(status=2).stderr


def test_large_and_deep_trees_are_read_whole():
    chain = "0 0 10000 " + "a " * 9999 + "z"
    wide = "1 1 9999 a " + "b -1 " * 4998 + "z -1"
    found = encodings("--from", "zaki", "--min-count", 2, stdin=f"{chain}\n{wide}")
    assert found == ["a - 2", "a z -1 - 2", "z - 2"]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"labels": list("abcd"), "parents": [-1, 0, 0, 1]}, "not in preorder: node 3"),
        ({"labels": ["a", "b"], "parents": [-1]}, '"labels" (2) and "parents" (1) differ'),
        ({**PLAIN, "marks": {"m": 4}}, "the mark m is out of range"),
        (PLAIN, "the mark m is missing"),
    ],
)
def test_a_bad_tree_is_named_and_the_output_is_untouched(bad, message, tmp_path):
    source, target = tmp_path / "trees.jsonl", tmp_path / "out"
    source.write_bytes(jsonl([bad, {**CELL, "marks": {"m": 1}}]))
    target.write_text("old")
    stderr = treemine(source, "--min-count", 1, "-o", target, status=1).stderr
    assert f"{source}:1: " in stderr
    assert message in stderr
    assert target.read_text() == "old"


def test_a_label_on_several_nodes_cannot_be_a_mark():
    stderr = treemine("--mark", "td", "--min-count", 1, status=1).stderr
    assert "<stdin>:3: the mark td is ambiguous" in stderr


@pytest.mark.parametrize(("to", "end"), [("jsonl", "\n"), ("tree", "\n\n")])
def test_stops_at_the_limit_with_advice(to, end):
    outcome = treemine("--min-count", 1, "--limit", 5000, "--to", to, stdin=ENDLESS, status=1)
    assert outcome.text.count(end) == 5000
    assert "--max-size" in outcome.stderr


def test_the_order_is_the_same_on_any_number_of_threads():
    runs = [treemine("--min-count", 1, "--max-size", 4, "-j", n, stdin=ENDLESS) for n in (1, 4)]
    assert runs[0].stdout == runs[1].stdout
    assert runs[0].stdout.count(b"\n") == 60 + 59 + 1711 + 32509


def test_ctrl_c_ends_a_search():
    command = [OREPIPE, "treemine", "--min-count", "1", "--limit", "0", "--min-size", "59"]
    process = subprocess.Popen(
        command, env=ENVIRONMENT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    process.stdin.write(jsonl(ENDLESS) + b"\n" * 100_000)  # more than a pipe holds: it has started
    process.stdin.close()
    time.sleep(0.3)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == -signal.SIGINT
    process.stdout.close()


def test_the_papers_experiment_on_the_samples():
    found = shell(
        "orepipe dom2trees samples/reviews --examples samples/reviews/examples.jsonl --lca |"
        "orepipe treemine --by-root --maximal --min-support 0.8 --to zaki"
    ).text
    assert "td strong @name -1 -1 br -1 @review -1 - 4\n" in found
    assert "tr td @name -1 -1 td @review -1 -1 - 4\n" in found


@pytest.mark.parametrize("kind", ["closed", "maximal"])
def test_kind_is_spelt_as_for_itemsets(kind):
    found = treemine("--min-count", 1, "--kind", kind, stdin=TREES).records
    assert found == treemine("--min-count", 1, f"--{kind}", stdin=TREES).records
    assert found != treemine("--min-count", 1, "--kind", "all", stdin=TREES).records
