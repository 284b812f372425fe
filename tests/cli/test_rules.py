import csv
import io

import pytest

from orepipe.miners.itemsets import association_rules
from tests.cli.contract import Contract, usage_error
from tests.miners.itemsets import oracle
from tests.support import SAMPLES, orepipe

ORDERS = SAMPLES / "orders.jsonl"
CONTRACT = Contract(["--min-count", "20"], ORDERS.read_bytes())

ROWS = [[f"i{item}" for item in row] for row in oracle.random_rows(1, 120, 12, 0.4)]
CAFE = [["tea", "oat milk"]] * 3 + [["tea"], ["=cake"], []]
MILK_AND_TEA = {
    "if": ["oat milk"],
    "then": ["tea"],
    "support": 3,
    "confidence": 1.0,
    "lift": 1.5,
    "leverage": 1 / 6,
    "conviction": None,
    "if_support": 3,
    "then_support": 4,
    "rows": 6,
}


def test_the_keys_and_figures():
    first, second = orepipe("rules", stdin=CAFE).records
    assert list(first.items()) == list(MILK_AND_TEA.items())
    assert (second["if"], second["confidence"], second["conviction"]) == (["tea"], 0.75, 2)


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("", {}),
        ("--sort lift --top 7 --distinct", {"sort": "lift", "top": 7, "distinct": True}),
        ("--if i1 --then i2 --redundant", {"if_items": "i1", "then_items": "i2", "redundant": 1}),
        ("--with i3 --without i4", {"with_items": "i3", "without_items": "i4"}),
        ("--max-then 2 --min-size 3 --max-size 3", {"max_then": 2, "min_size": 3, "max_size": 3}),
        ("--min-lift 1.5 --min-confidence 70%", {"min_lift": 1.5, "min_confidence": 0.7}),
        ("--min-support 5% --sort support", {"min_support": 0.05, "sort": "support"}),
    ],
)
def test_each_option_is_the_keyword_of_the_library(options, keywords):
    found = orepipe("rules", *options.split(), stdin=ROWS).records
    assert found
    assert [(tuple(rule["if"]), tuple(rule["then"]), rule["leverage"]) for rule in found] == [
        (*rule[:2], rule.leverage) for rule in association_rules(ROWS, **keywords)
    ]


def test_a_threshold_gives_all_rules_and_no_threshold_a_hundred():
    listed = orepipe("rules", "--min-count", 5, stdin=ROWS).text.splitlines()
    ranked = orepipe("rules", "--top", 0, stdin=ROWS).text.splitlines()
    assert len(listed) > 100
    assert listed != ranked
    assert sorted(listed) == sorted(ranked)
    assert orepipe("rules", stdin=ROWS).text.splitlines() == ranked[:100]


def test_the_other_formats():
    def written(to):
        return orepipe("rules", "--top", 1, "--to", to, stdin=CAFE).text

    assert written("fimi") == '"oat milk" => tea (3, 1.0, 1.5)\n'
    assert list(csv.reader(io.StringIO(written("csv")))) == [
        list(MILK_AND_TEA),
        ["oat milk", "tea", "3", "1.0", "1.5", str(1 / 6), "", "3", "4", "6"],
    ]
    assert written("table").splitlines() == [
        " support  confidence      lift  leverage  conviction  if => then",
        "       3      100.0%      1.50   0.16667         inf  oat milk => tea",
    ]


@pytest.mark.parametrize(("rows", "expected"), [(CAFE, [MILK_AND_TEA]), ([], [])])
def test_parquet(tmp_path, rows, expected):
    parquet = pytest.importorskip("pyarrow.parquet")
    orepipe("rules", "--top", 1, "-o", tmp_path / "rules.parquet", stdin=rows)
    table = parquet.read_table(tmp_path / "rules.parquet")
    assert (table.column_names, table.to_pylist()) == (list(MILK_AND_TEA), expected)


def test_an_unknown_item_is_an_error():
    refused = orepipe("rules", "--if", "Oat Milk", stdin=CAFE, status=1)
    assert "no item 'Oat Milk'; did you mean 'oat milk'" in refused.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--min-size 5", "--min-size is above --max-size, which is 4"),
        ("--then a --then b", "--then has more items than --max-then"),
        ("--if a --then a", "cannot be in both --if and --then"),
        ("--if a --without a", "is in --without too"),
        ("--max-size 1", "--max-size must be at least 2"),
        ("--min-lift high", "--min-lift must be a number"),
    ],
)
def test_a_question_without_an_answer_is_refused(options, message):
    assert message in usage_error("rules", ORDERS, *options.split())
