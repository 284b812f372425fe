import csv
import io

import pytest

from orepipe.miners.itemsets import association_rules
from tests.miners.itemsets import oracle
from tests.support import orepipe

ROWS = [[f"i{item}" for item in row] for row in oracle.random_rows(1, 60, 12, 0.5)]
CAFE = [["tea", "oat milk"]] * 4 + [["tea"], ["=cake"]]


def exact(emit, *options, rows=ROWS, least=5, **more):
    return orepipe(
        "streamcompress", "--emit", emit, "--min-count", least, *options, stdin=rows, **more
    )


@pytest.mark.parametrize("emit", ["all", "closed", "maximal"])
def test_itemsets_agree_with_the_definition(emit):
    expected = oracle.supports(ROWS, 5, emit)
    assert sorted(exact(emit).records, key=lambda record: record["items"]) == [
        {"items": list(items), "support": support} for items, support in sorted(expected.items())
    ]


def test_rules_are_those_of_the_library_and_need_a_confidence_of_80_percent_by_default():
    keys = ["if", "then", "support", "confidence", "lift"]
    assert exact("rules").records == [
        dict(zip(keys, (list(first), list(second), *figures), strict=True))
        for first, second, *figures in association_rules(ROWS, min_count=5, min_confidence=0.8)
    ]


def test_a_confidence_of_zero_gives_every_rule():
    found = exact("rules", "--min-confidence", 0, rows=[["a", "b"]] + [["a"]] * 9, least=1)
    assert sorted(record["confidence"] for record in found.records) == [0.1, 1]


@pytest.mark.parametrize(
    ("emit", "table"),
    [
        ("maximal", [["items", "support"], ["oat milk, tea", "4"], ['"=cake"', "1"]]),
        (
            "rules",
            [
                ["if", "then", "support", "confidence", "lift"],
                ["tea", "oat milk", "4", "0.8", "1.2"],
                ["oat milk", "tea", "4", "1.0", "1.2"],
            ],
        ),
    ],
)
def test_csv(emit, table):
    assert (
        list(csv.reader(io.StringIO(exact(emit, "--to", "csv", rows=CAFE, least=1).text))) == table
    )


def test_a_full_last_block_is_written_as_the_closed_sets_are():
    options = ["--min-support", "10%", "--delta", 0, "--block-size", len(ROWS)]
    assert orepipe("streamcompress", *options, stdin=ROWS).records == [
        {**record, "support_max": record["support"], "seen": len(ROWS)}
        for record in exact("closed", least=6).records
    ]


@pytest.mark.parametrize("emit", ["all", "rules"])
def test_bytes_do_not_depend_on_the_jobs(emit):
    rows = [[str(item) for item in range(15 if emit == "all" else 10)]]
    alone, many = (exact(emit, "-j", jobs, rows=rows, least=1).stdout for jobs in (1, 16))
    assert alone.count(b"\n") == (2**15 - 1 if emit == "all" else 3**10 - 2**11 + 1)
    assert alone == many


@pytest.mark.parametrize(("emit", "noun"), [("all", "itemsets"), ("rules", "rules")])
def test_the_limit_keeps_the_first_results_and_names_a_way_out(emit, noun):
    whole = exact(emit).records
    cut = exact(emit, "--limit", 7, status=1)
    assert cut.records == whole[:7]
    assert f"more than 7 {noun}; raise --min-" in cut.stderr
    assert exact(emit, "--limit", len(whole)).records == whole


def test_rules_of_a_long_row_are_refused_before_their_itemsets_fill_memory():
    refused = exact("rules", rows=[[str(item) for item in range(28)]], least=1, status=1)
    assert "more than 20,000,000 frequent itemsets to make rules from" in refused.stderr


@pytest.mark.parametrize("emit", ["all", "closed", "maximal", "rules"])
@pytest.mark.parametrize("rows", [[], [[], []], [["a"], ["b"]]])
def test_nothing_frequent_is_a_success(emit, rows):
    assert exact(emit, rows=rows, least=2).stdout == b""
