"""Programs spell a JSON key in their own ways, and one log may hold the lines of several."""

import shutil

import pytest

from tests.support import FIXTURES, jsonl, orepipe

ROWS = [["tea", "jam"], ["tea"], ["tea", "jam"], ["bun"]]


def records(ids, keys):
    return [{ids[at % len(ids)]: f"t{at}", keys[at % len(keys)]: it} for at, it in enumerate(ROWS)]


@pytest.mark.parametrize(
    ("ids", "keys", "options"),
    [
        (["ID"], ["Items"], []),
        (["id"], ["items", "ITEMS"], []),
        (["id"], ["Goods"], ["--items-key", "goods"]),
        (["orderNo", "order_no"], ["goods", "Goods"], ["--items-key=Goods", "--id-key=Order No"]),
    ],
)
def test_the_keys_of_a_set_match_in_any_case(ids, keys, options):
    clean = orepipe("fca-lattice", "--extents", stdin=records(["id"], ["items"])).records
    assert orepipe("fca-lattice", "--extents", *options, stdin=records(ids, keys)).records == clean


def test_an_id_in_capitals_beside_items_is_no_id():
    rows = [{"ID": {"$oid": "7"}, "items": ["tea"]}]
    assert orepipe("fca-lattice", stdin=rows).records[0]["own_objects"] == ["1"]


def test_the_keys_of_an_orders_lines_match_in_any_case():
    lines = [{"ID": at, "Product": item} for at, row in enumerate(ROWS) for item in row]
    found = orepipe("itemsets", "--items-key", "product", stdin=lines).records
    assert found == orepipe("itemsets", stdin=ROWS).records


def requests(*keys):
    return [{keys[at % len(keys)]: f"s{at % 5}", "way": f"w{at % 2}", "n": 1} for at in range(40)]


@pytest.mark.parametrize("options", [[], ["--columns", "STATUS"]])
def test_spellings_of_a_key_are_one_column(options):
    found = orepipe("itemsets", *options, stdin=requests("Status", "status", "STATUS")).records
    assert found == orepipe("itemsets", *options, stdin=requests("Status")).records


def test_keys_that_share_a_row_stay_apart():
    run = orepipe("itemsets", stdin=[{"t": "a", "T": "b", "n": 1}] * 3)
    assert ([each["items"] for each in run.records], run.stderr) == ([["T=b", "n=1", "t=a"]], "")


def test_a_stream_says_that_it_keeps_them_apart():
    run = orepipe("streamcompress", "--min-support", 0.1, stdin=requests("Status", "status"))
    assert 'the keys "Status", "status" count as two columns' in run.stderr


@pytest.mark.parametrize(("version", "support"), [(7, 150), (8, 300)])
def test_a_state_keeps_the_way_that_it_matched_keys(tmp_path, version, support):
    """The fixture has counted the first 200 rows, from a file that is no longer there."""
    shutil.copy(FIXTURES / f"keys-v{version}.state", state := tmp_path / "state")
    rows = [{("goods", "Goods")[at % 2]: ["tea", f"p{at}"]} for at in range(300)]
    (log := tmp_path / "log.jsonl").write_bytes(jsonl(rows))
    options = "--items-key", "goods", "--window", 1000, "--min-count", 2, "--state", state
    [found] = orepipe("streamcompress", log, *options).records
    assert (found["items"], found["support"], found["seen"]) == (["tea"], support, 300)
