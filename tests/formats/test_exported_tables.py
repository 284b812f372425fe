"""Tables as pandas, Spark and people who compare products write them."""

import json
from itertools import groupby

import pandas as pd
import pyarrow
import pytest

from orepipe.formats.sets.reader import SET_FORMATS, read_sets, read_stream
from orepipe.formats.source import Source
from orepipe.miners.errors import DataError
from orepipe.miners.itemsets import frequent_itemsets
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


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_the_name_of_a_pivot_tables_index_is_no_basket(tmp_path, name):
    lines = LINES.assign(Name="A" + LINES["Invoice No"].astype(str))
    table = lines.pivot_table(["Qty"], "Name", "Product", fill_value=0)
    (table.to_csv if name == "a.csv" else table.to_excel)(tmp_path / name)
    assert in_order(read_sets(tmp_path / name, layout="cross").sets()) == BASKETS


@pytest.mark.parametrize("separator", [", ", ";"])
@pytest.mark.parametrize("answers", ["a b ab", "a b c ab ac bc abc"])
def test_a_question_with_few_options_is_split(tmp_path, answers, separator):
    rows = [f'free,"{separator.join(answer)}"\n' for answer in answers.split()] * 3
    found = sets_of(tmp_path, "a.csv", "plan,by\n" + "".join(rows), "table")
    assert found == [["plan=free", *(f"by={it}" for it in each)] for each in answers.split()] * 3


def test_a_town_is_not_split_because_its_parts_stand_alone(tmp_path):
    content = 'a,town\n1,"Lyon, France"\n1,France\n1,"Rome, Italy"\n1,Italy\n1,Rome\n1,Lyon\n'
    assert (
        sets_of(tmp_path, "a.csv", content + "1,Rome\n" * 9, "table")[0][1] == "town=Lyon, France"
    )


def test_the_advice_names_the_separator_that_is_not_inside_items(tmp_path):
    content = 'id,item\n1,"jam; bread, sliced"\n2,"tea; milk 1,5%"\n'
    assert "--split ';'" in refusal(tmp_path, "a.csv", content)


@pytest.mark.parametrize("content", [LINES.to_json(), json.dumps(LINES.to_dict("list"))])
def test_a_frame_saved_by_its_columns_is_not_one_row(tmp_path, content):
    assert "orient='records'" in refusal(tmp_path, "a.json", content)


def test_amounts_in_several_currencies_are_not_binned_together(tmp_path):
    content = "a,price\n" + "".join(f"x,{'$€'[at % 2]}{at}\n" for at in range(20))
    assert "are in $ and €" in refusal(tmp_path, "a.csv", content, "table")
    assert sets_of(tmp_path, "a.csv", content, "table", ignore="price") == [["a=x"]] * 20


def test_a_cross_beside_yes_may_mean_no_unless_another_cell_does(tmp_path):
    content = "plan,mail,chat\nfree,yes,x\npro,yes,{}\n"
    assert "may mean no" in refusal(tmp_path, "a.csv", content.format("yes"), "cross")
    assert sets_of(tmp_path, "a.csv", content.format(""), "cross") == [["mail", "chat"], ["mail"]]


def test_formulas_that_were_never_worked_out_are_not_empty_cells(tmp_path):
    pd.DataFrame({"a": "x", "b": ["=1+1", "=2+2"]}).to_excel(
        path := tmp_path / "a.xlsx", index=False, startcol=26
    )
    with pytest.raises(DataError, match=r":2: the workbook lacks the values .* AB2"):
        read_sets(path, layout="table")
    assert list(read_sets(path, layout="table", ignore="b").sets()) == [["a=x"]] * 2
    skipped = []
    found = read_sets(Source(path, "table", skip=skipped.append))
    assert (list(found.sets()), len(skipped)) == ([["a=x"]] * 2, 1)


def test_joined_files_may_each_have_a_byte_order_mark(tmp_path):
    source = saved(tmp_path, "a.csv", "\ufeffhull,berth\noak,N\nelm,S\n" * 2, "table")
    for begun_in, rows in ((3, 5), (4, 4)):
        assert sum(map(len, read_stream(source, Reading(begun_in=begun_in)))) == rows


def test_a_column_may_be_spelt_otherwise_in_a_later_file(tmp_path):
    saved(tmp_path, "1.csv", "hull,berth\noak,N\n")
    saved(tmp_path, "2.csv", "Berth,HULL\nN,oak\n")
    pd.DataFrame({"Hull": ["oak"], "BERTH": "N"}).to_parquet(tmp_path / "3.parquet")
    (tmp_path / "~$4.xlsx").write_bytes(b"Excel's lock")
    found = read_sets(Source(*each) for each in SET_FORMATS.find(str(tmp_path), "table")).sets()
    assert in_order(found) == [["berth=N", "hull=oak"]] * 3


def test_a_first_row_without_marks_is_not_the_name_of_an_index(tmp_path):
    content = ",Drinks,Drinks\n,tea,milk\nann,,\nbob,x,x\ncy,x,\n"
    assert sets_of(tmp_path, "a.csv", content) == [[], ["tea", "milk"], ["tea"]]


def test_columns_given_by_number_may_have_a_header(tmp_path):
    for header in ("", "order,item\n"):
        found = sets_of(tmp_path, "a.csv", header + "7,tea\n7,jam\n8,tea\n", id_key=1, items_key=2)
        assert found == [["tea", "jam"], ["tea"]]


def test_a_frame_with_an_item_in_each_cell_is_read_as_its_csv_is():
    frame = pd.DataFrame({f"Item {at}": item for at, item in enumerate(it, 1)} for it in BASKETS)
    assert list(frequent_itemsets(frame, top=1)) == [(("tea",), 9)]


def test_two_columns_of_items_are_baskets_too(tmp_path):
    baskets = [["tea", "jam"], ["jam"], ["jam", "tea"], ["bun", "tea"]]
    frame = pd.DataFrame(dict(zip(("Item 1", "Item 2"), it, strict=False)) for it in baskets)
    assert list(frequent_itemsets(frame, top=1)) == [(("jam",), 3)]
    assert in_order(sets_of(tmp_path, "a.csv", frame.to_csv(index=False))) == in_order(baskets)


@pytest.mark.parametrize("stock", [["jam", "tea", "bun"], ["10077", "10028", "10049"]])
def test_columns_of_items_among_others_are_not_mined_as_a_table(tmp_path, stock):
    baskets = [[stock[at % 3], stock[(at + 1) % 3]] for at in range(12)]
    rows = (f"{at},{one},{other},{at % 4}\n" for at, (one, other) in enumerate(baskets))
    content = "Order,Item 1,Item 2,Total\n" + "".join(rows)
    for options in ({}, {"ignore": "Total"}):
        assert "give --items-key 'Item *'" in refusal(tmp_path, "a.csv", content, **options)
    assert sets_of(tmp_path, "a.csv", content, items_key="item*") == baskets
    assert "looks like a title or a header" in refusal(tmp_path, "a.csv", content, "baskets")


def test_a_header_of_items_is_refused_even_where_products_are_named_like_it(tmp_path):
    content = "Item 1,Item 2,Item 3\nItem A,Item B\nItem B\nItem C,Item A,Item B\n"
    assert "looks like a title or a header" in refusal(tmp_path, "a.csv", content, "baskets")


def test_the_scores_for_a_tests_items_are_a_table(tmp_path):
    rows = (f"p{at},{at % 5},{at % 3},{at * at % 5}\n" for at in range(20))
    found = sets_of(tmp_path, "a.csv", "name,Item 1,Item 2,Item 3\n" + "".join(rows))
    assert found[4] == ["Item 1=4", "Item 2=1", "Item 3=1"]


def test_grades_are_not_negative_numbers(tmp_path):
    grades = [f"{grade}{sign}" for grade in range(1, 7) for sign in ("", "-")] * 2
    found = sets_of(tmp_path, "a.csv", "\n".join(["grade", *grades]), "table")
    assert found == [[f"grade={grade}"] for grade in grades]


def test_a_cross_table_in_markdown(tmp_path):
    content = "| Tool | api | app |\n|---|:-:|:-:|\n| Awl | ✓ | |\n| Axe | ✓ | ✓ |\n| Saw | | |\n"
    found = read(tmp_path, "a.md", content, "csv", ids=True)
    assert (found.ids, found.names) == (["Awl", "Axe", "Saw"], ["api", "app"])
    assert list(found.sets()) == [["api"], ["api", "app"], []]


def test_a_table_of_flags_may_name_its_rows(tmp_path):
    content = "tool,api,app\nAwl,TRUE,FALSE\nAxe,TRUE,TRUE\nSaw,FALSE,FALSE\n"
    found = sets_of(tmp_path, "a.csv", content, "table", scale="flag")
    assert found == [["api"], ["api", "app"], []]


@pytest.mark.parametrize("convert", [pd.DataFrame, pyarrow.table])
def test_the_numbers_of_a_categorical_column_are_labels(convert):
    frame = convert(pd.DataFrame({"shop": pd.Categorical([*range(12)] * 2 + [7])}))
    assert list(frequent_itemsets(frame, top=1)) == [(("shop=7",), 3)]


def test_lists_of_ones_and_zeros_are_not_items():
    with pytest.raises(ValueError, match="holds marks"):
        frequent_itemsets([[0, 1, 1], [1, 0, 1]])


def test_a_frames_rows_do_not_lose_their_columns():
    with pytest.raises(ValueError, match="give the whole frame"):
        frequent_itemsets(row for _, row in LINES.iterrows())
    baskets = (items for _, items in LINES.groupby("Invoice No")["Product"])
    assert list(frequent_itemsets(baskets, top=1)) == [(("tea",), 9)]


def test_the_parts_of_a_split_file_share_its_header(tmp_path):
    parts = ["hull,crew,sail\noak,2,no\n", "oak,3,yes\nash,3,no\n", "mast,flag,keel\nup,red,fin\n"]
    files = [saved(tmp_path, f"{at}.csv", part, "table") for at, part in enumerate(parts)]
    assert in_order(read_sets(files).sets())[1:] == [
        ["crew=3", "hull=oak", "sail=yes"],
        ["crew=3", "hull=ash", "sail=no"],
        ["flag=red", "keel=fin", "mast=up"],
    ]
    with pytest.raises(DataError, match=r"short.csv: the first row, .* looks like data"):
        read_sets([files[0], saved(tmp_path, "short.csv", "oak,3\noak,4\n", "table")])


@pytest.mark.parametrize("rows", [["Jan,a,x"], ["Jan,a,y"]])
def test_a_short_file_has_the_layout_of_the_earlier_one(tmp_path, rows):
    earlier = [f"{('Jan', 'Feb')[at % 2]},{'abc'[at % 3]},{'xyzzy'[at % 5]}" for at in range(30)]
    texts = ("\n".join(["month,path,verdict", *each]) for each in (earlier, rows))
    found = read_sets([saved(tmp_path, f"{at}.csv", text) for at, text in enumerate(texts)])
    assert in_order(found.sets())[-1] == ["month=Jan", "path=a", f"verdict={rows[0][-1]}"]


def test_quantities_that_are_nearly_all_one_are_asked_about(tmp_path):
    orders = "order,tea,jam,milk\nA,1,0,0\nB,2,1,0\nC,0,0,1\nD,1,1,0\nE,0,0,1\n"
    assert "items with their quantities" in refusal(tmp_path, "a.csv", orders)
    animals = "name,fur,fins,legs\ncat,1,0,4\ncod,0,1,0\nhen,0,0,2\nant,0,0,6\nfox,1,0,4\n"
    assert in_order(sets_of(tmp_path, "a.csv", animals))[0] == ["fins=0", "fur=1", "legs=4"]


@pytest.mark.parametrize("scale", [None, "size=cuts:1M", "size=cuts:1024K", "size=cuts:0.001G"])
def test_sizes_as_ls_writes_them_keep_their_order(tmp_path, scale):
    sizes = "0 300 900 1.0K 4.0K 896K 1.1M 12M 340M 1.2G 30G 1.0T".split()
    table = "size\n" + "\n".join(sizes)
    rows = sets_of(tmp_path, "a.csv", table, "table", scale=scale)
    runs = [len(list(run)) for _, run in groupby(rows)]
    assert runs == ([6, 6] if scale else [4, 4, 4])


def test_sizes_below_a_megabyte_are_numbers_too(tmp_path):
    sizes = "0 9 80 111 300 512 900 1000 1.0K 4.0K 12K 896K".split()
    rows = sets_of(tmp_path, "a.csv", "size\n" + "\n".join(sizes), "table")
    assert [len(list(run)) for _, run in groupby(rows)] == [4, 4, 4]


def test_periods_in_parquet_are_spelt_as_pandas_shows_them(tmp_path):
    quarters = pd.period_range("2026-01", periods=2, freq="Q", name="when")
    table = pd.DataFrame({"hull": "oak"}, index=quarters).to_parquet()
    found = sets_of(tmp_path, "a.parquet", table, layout="table")
    assert in_order(found) == [["hull=oak", "when=2026Q1"], ["hull=oak", "when=2026Q2"]]


def test_races_are_no_sizes(tmp_path):
    races = "60M 100M 200M 400M 800M 1500M 3000M 5K 10K 15K 21.1K 42.2K".split() * 2
    rows = sets_of(tmp_path, "a.csv", "race\n" + "\n".join(races), "table")
    assert in_order(rows) == [[f"race={race}"] for race in races]


def test_baskets_after_a_table_do_not_take_its_header(tmp_path):
    table = "hull,crew,sail\n" + "oak,2,no\nash,3,yes\n" * 3
    baskets = "tea,jam,bun\ntea\njam,bun\ntea,jam\n"
    found = read_sets([saved(tmp_path, "a.csv", table), saved(tmp_path, "b.csv", baskets)])
    assert in_order(found.sets())[6:8] == [["bun", "jam", "tea"], ["tea"]]


def test_a_letter_by_itself_is_no_multiple(tmp_path):
    seats = [f"{row}K" for row in range(1, 13)] * 2
    rows = sets_of(tmp_path, "a.csv", "seat\n" + "\n".join(seats), "table")
    assert in_order(rows) == [[f"seat={seat}"] for seat in seats]


@pytest.mark.parametrize(
    ("cells", "members"),
    [
        (
            ["Mail", "Chat (text, voice)", "Mail, Chat (text, voice)"],
            ["Chat (text, voice)", "Mail"],
        ),
        (["FR", "IT", "ES", "PT", "CH,DE,LI"], ["CH", "DE", "LI"]),
        (["Peru", "Chad", "Mali", "Korea, Republic of"], ["Korea, Republic of"]),
    ],
)
def test_which_commas_split_a_column(tmp_path, cells, members):
    table = "at\n" + "".join(f'"{cell}"\n' for cell in cells * 3)
    assert in_order(sets_of(tmp_path, "a.csv", table, "table"))[-1] == [
        f"at={it}" for it in members
    ]


@pytest.mark.parametrize(("under_fan", "end"), [("Response", "\n"), ("", "\n"), ("", ",,\n")])
def test_a_survey_has_its_choices_in_a_second_header_row(tmp_path, under_fan, end):
    answers = "7,yes,Cat,,\n8,no,,Dog,Fish\n9,yes,Cat,Dog,\n10,no,,,\n"
    content = f"id,Fan?,Pets,,\n,{under_fan},Cat,Dog,Fish\n{answers}".replace("\n", end)
    assert in_order(sets_of(tmp_path, "a.csv", content)) == [
        ["Fan?=yes", "Pets - Cat=Cat"],
        ["Fan?=no", "Pets - Dog=Dog", "Pets - Fish=Fish"],
        ["Fan?=yes", "Pets - Cat=Cat", "Pets - Dog=Dog"],
        ["Fan?=no"],
    ]


def test_a_first_row_with_no_id_and_the_word_response_is_data(tmp_path):
    content = "parent,kind,queue\n,Response,a\n7,Request,a\n8,Notice,b\n9,Request,b\n"
    assert len(sets_of(tmp_path, "a.csv", content, layout="table")) == 4
