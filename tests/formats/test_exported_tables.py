"""Tables as pandas, Spark and people who compare products write them."""

import pandas as pd
import pytest

from orepipe.formats.sets.reader import read_sets, read_stream
from orepipe.miners.tables.reading import Reading
from tests.formats.reading import read, refusal, saved, sets_of

BASKETS = [["jam", "tea"], ["eggs, large"], ["bun", "jam", "tea"], ["bun", "tea"]] * 3
LINES = pd.DataFrame(
    [(100 + at, item, 1) for at, basket in enumerate(BASKETS) for item in basket],
    columns=["Invoice No", "Product", "Qty"],
)
KEYS = {"id_key": "Invoice No", "items_key": "Product"}
LAPTOPS = """model,price,ports,town
Air,"$1,099","C, Mag","Lyon, France"
Pro,"$1,999","C, Mag, HDMI, SD","Austin, TX, USA"
XPS,"$1,099",C,"Lyon, France"
Ins,$549,"A, HDMI, SD",Rome
Pad,$549,"C, A, HDMI","Dallas, TX, USA"
Idea,$429,"A, HDMI",Rome
"""


def in_order(sets):
    return list(map(sorted, sets))


def test_lines_with_an_index_may_still_be_long(tmp_path):
    assert "--from long" in refusal(tmp_path, "a.csv", LINES.to_csv())


def test_both_margins_of_a_cross_table(tmp_path):
    table = pd.crosstab(LINES["Invoice No"], LINES["Product"], margins=True)
    assert in_order(sets_of(tmp_path, "a.csv", table.to_csv())) == BASKETS


def test_a_pivot_table_with_three_rows_of_header(tmp_path):
    table = LINES.pivot_table(["Qty"], "Invoice No", "Product")
    assert in_order(sets_of(tmp_path, "a.csv", table.to_csv(), "cross")) == BASKETS


@pytest.mark.parametrize("collect", [list, set, frozenset, tuple, pd.Series.to_numpy])
def test_collections_in_cells(tmp_path, collect):
    cells = LINES.astype({"Product": object}).groupby("Invoice No")["Product"]
    content = cells.apply(lambda it: str(collect(it))).to_csv()
    assert "--split ','" in refusal(tmp_path, "a.csv", content, **KEYS)
    assert in_order(sets_of(tmp_path, "a.csv", content, split=",", **KEYS)) == BASKETS


def test_an_item_on_each_line_of_a_cell(tmp_path):
    content = 'id,item\n1,"tea\njam"\n2,tea\n'
    assert r"--split '\n'" in refusal(tmp_path, "a.csv", content)
    assert sets_of(tmp_path, "a.csv", content, split=r"\n") == [["tea", "jam"], ["tea"]]


@pytest.mark.parametrize("options", [{}, {"scale": "ports=split:,"}])
def test_lists_are_split_and_addresses_are_not(tmp_path, options):
    first = sets_of(tmp_path, "a.csv", LAPTOPS, **options)[0]
    assert first == ["price=$1,099", "ports=C", "ports=Mag", "town=Lyon, France"]


def test_split_leaves_amounts_whole_and_picked_columns_keep_the_names(tmp_path):
    found = read(tmp_path, "a.csv", LAPTOPS, split=",", columns="price,ports", ids=True)
    assert (found.ids[0], next(found.sets())) == ("Air", ["price=$1,099", "ports=C", "ports=Mag"])


@pytest.mark.parametrize(("yes", "no"), ["✓✗", ("✔\ufe0f", "❌"), "✅❌", "☑☐", "x–"])
def test_ticks_and_crosses(tmp_path, yes, no):
    content = f"bird,fly,swim\nduck,{yes},{yes}\nhen,{no},{no}\nowl,{yes},{no}\n"
    assert sets_of(tmp_path, "a.csv", content) == [["fly", "swim"], [], ["fly"]]


@pytest.mark.parametrize("marks", ["✓x", "✓×", "○×"])
def test_a_cross_beside_a_tick_is_not_taken_for_yes(tmp_path, marks):
    content = "bird,fly,swim\nduck,{0},{0}\nhen,{1},{1}\n".format(*marks)
    assert "may mean no" in refusal(tmp_path, "a.csv", content, "cross")


def test_a_partitioned_folder_of_parquet_is_one_table(tmp_path):
    LINES.to_parquet(tmp_path / "sales", partition_cols=["Product"])
    assert sorted(in_order(read_sets(tmp_path / "sales", **KEYS).sets())) == sorted(BASKETS)


def test_counted_rows_keep_their_items_when_na_turns_out_to_be_a_region(tmp_path):
    reading, rows = Reading(), "hull,region\n" + "oak,NA\n" * 3
    for content in (rows, rows + "oak,EU\n"):
        (batch,) = read_stream(saved(tmp_path, "a.csv", content, "table"), reading)
        assert next(batch.sets()) == ["hull=oak"]


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        ('{"tags":["a"]}\n{"at":1}\n{"tags":{"a":"new"}}\n', {"items_key": ("tags",)}),
        ('{"a":1,"b":2}\n{"a":1,"b":{"c":2}}\n{"a":[{"c":2}]}\n', {}),
    ],
)
def test_an_old_stream_goes_on_skipping_the_records_that_it_skipped(tmp_path, lines, options):
    source = saved(tmp_path, "a.jsonl", lines, skip=lambda error: None)
    for begun_in, rows in ((2, 1), (3, 3)):
        assert sum(map(len, read_stream(source, Reading(begun_in=begun_in, **options)))) == rows


def test_whole_numbers_beside_a_gap_are_spelt_without_a_fraction(tmp_path):
    content = pd.DataFrame({"a": "x", "b": [-1, None, 2]}).to_csv(index=False)
    found = sets_of(tmp_path, "a.csv", content, "table")
    assert found == [["a=x", "b=-1"], ["a=x"], ["a=x", "b=2"]]


def test_an_old_stream_goes_on_reading_ticks_as_it_did(tmp_path):
    def first_row(format, how):
        content = "bird,fly,swim\nemu,✗,✓\nduck,✓,✓\nowl,✓,✓\n"
        source = saved(tmp_path, "a.csv", content, format, lambda error: None)
        fitted = dict.fromkeys(("bird", "fly", "swim")[how == "flag" :], how)
        return next(next(read_stream(source, Reading(begun_in=2, fitted=fitted))).sets())

    assert first_row("cross", "flag") == ["fly", "swim"]
    assert first_row("csv", "nominal") == ["bird=emu", "fly=✗", "swim=✓"]
