import os
import pty
import subprocess
import sys

import pytest

from orepipe.miners.itemsets import frequent_itemsets
from tests.cli.contract import Contract
from tests.miners.itemsets import oracle
from tests.support import SAMPLES, jsonl, orepipe

CONTRACT = Contract(["--min-count", "20"], (SAMPLES / "orders.jsonl").read_bytes())

ROWS = [[f"i{item}" for item in row] for row in oracle.random_rows(1, 120, 12, 0.4)]
CAFE = [["tea", "oat milk"]] * 3 + [["tea"], ["=cake"]]


def test_closed_sets_come_by_support():
    assert orepipe("itemsets", stdin=CAFE).text.splitlines() == [
        '{"items":["tea"],"support":4,"rows":5}',
        '{"items":["oat milk","tea"],"support":3,"rows":5}',
    ]


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("--kind maximal --top 9", {"kind": "maximal", "top": 9}),
        ("--with i1 --without i2", {"with_items": "i1", "without_items": "i2"}),
        ("--min-size 2 --max-size 3", {"min_size": 2, "max_size": 3}),
        ("--min-count 9", {"min_count": 9, "kind": "closed"}),
    ],
)
def test_each_option_is_the_keyword_of_the_library(options, keywords):
    found = orepipe("itemsets", *options.split(), stdin=ROWS).records
    assert found
    expected = list(frequent_itemsets(ROWS, **keywords))
    assert [(tuple(each["items"]), each["support"]) for each in found] == expected


def test_a_change_has_its_exact_support_where_it_is_rare(tmp_path):
    before = tmp_path / "before.jsonl"
    before.write_bytes(jsonl([["tea", "oat milk"]] + [["tea"]] * 9))
    options = "itemsets", "--against", before, "--top", 1
    assert orepipe(*options, stdin=CAFE).records == [
        {"items": ["oat milk", "tea"], "support": 3, "rows": 5}
        | {"support_before": 1, "rows_before": 10}
    ]
    assert orepipe(*options, "--to", "table", stdin=CAFE).text.splitlines() == [
        " support     share  support before  share before    change  items",
        "       3    60.00%               1        10.00%   +50.00%  oat milk, tea",
    ]


@pytest.mark.parametrize("suffix", ["jsonl", "dat", "csv", "parquet"])
def test_its_own_results_can_be_counted_in_other_rows(tmp_path, suffix):
    sets = tmp_path / f"sets.{suffix}"
    awkward = [["a, b", 'say "hi"', "(3)", "=1"]] * 2
    orepipe("itemsets", "-o", sets, stdin=CAFE + awkward)
    counted = orepipe("itemsets", "--count", sets, stdin=[["tea"], ["jam"], *awkward]).records
    assert counted == [
        {"items": ["tea"], "support": 1, "rows": 4},
        {"items": ["oat milk", "tea"], "support": 0, "rows": 4},
        {"items": sorted(awkward[0]), "support": 2, "rows": 4},
    ]


@pytest.mark.parametrize(
    "text", ['Watched,\nsupport,Items\n3,"tea, oat milk"\n1,\n4,tea\n', "tea,oat milk\ntea\n"]
)
def test_the_sets_to_count_may_come_from_a_spreadsheet(tmp_path, text):
    (tmp_path / "sets.csv").write_text(text)
    counted = orepipe("itemsets", "--count", tmp_path / "sets.csv", "--to", "fimi", stdin=CAFE)
    assert counted.text == '"oat milk" tea (3)\ntea (4)\n'


def test_a_table_keeps_each_result_on_one_line_of_plain_text():
    table = orepipe("itemsets", "--to", "table", stdin=[["a\nb", "\x1b[31m", "c\u202e"]] * 2).text
    assert table.splitlines()[1].endswith(r'"\u001b[31m", "a\nb", c\u202e')


def test_a_ranking_that_is_out_of_reach_tells_a_terminal_the_way_out(tmp_path):
    (tmp_path / "dense").write_bytes(jsonl(oracle.random_rows(1, 2000, 200, 0.5)))
    script = "from orepipe.cli import baskets, main; baskets.SLOW_SECONDS = 0; main.main()"
    command = [sys.executable, "-c", script, "itemsets", "--kind", "maximal"]
    screen, terminal = pty.openpty()
    with (tmp_path / "dense").open() as rows:
        process = subprocess.Popen(command, stdin=rows, stderr=terminal)
    os.close(terminal)
    try:
        shown = b""
        while b"a higher --min-support or --min-count" not in shown:
            shown += os.read(screen, 4096)  # fails once the process has ended
        assert process.poll() is None
    finally:
        process.kill()
        process.wait()
        os.close(screen)


def test_a_list_to_count_is_not_told_to_use_from(tmp_path):
    (wanted := tmp_path / "wanted.txt").write_text("oat milk, jam\noat milk\n")
    said = orepipe("itemsets", "--count", wanted, stdin=[["jam"]], status=1).stderr
    assert "separated by commas; name the file .csv" in said
