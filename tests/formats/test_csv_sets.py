import csv
import io
import random

import pytest

from orepipe.formats.csv.csv_input import below_title, read_rows
from orepipe.formats.io import source as source_module
from orepipe.formats.sets.reader import read_sets
from orepipe.formats.tables import csv_table
from tests.formats.reading import read, refusal, saved, sets_of


def rows_of(folder, content, **options):
    return list(read_rows(saved(folder, "a.csv", content, **options)))


@pytest.mark.parametrize("separator", ",;\t|")
def test_rows_come_back_as_the_csv_module_wrote_them(tmp_path, monkeypatch, separator):
    monkeypatch.setattr(source_module, "READ_SIZE", 50)
    rng = random.Random(3)
    cells = ["", "a", "é b", 'c"', '"', "d\ne\n\nf", "g,h", "i;j", "k\tl", "m|n"]
    rows = [["x", *rng.choices(cells, k=rng.randrange(5))] for _ in range(500)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    found = rows_of(tmp_path, f"sep={separator}\n{text.getvalue()}")
    assert [cells for _, cells in found] == rows
    assert found[-1][0] == 2 + sum(1 + "".join(row).count("\n") for row in rows[:-1])


@pytest.mark.parametrize(
    ("content", "last"),
    [
        ("a;b\n1,5;2,5\n", ["1,5", "2,5"]),
        ("tea;1,5\n", ["tea", "1,5"]),
        ("Doe, Jo;Lyon\n", ["Doe, Jo", "Lyon"]),
        ("word,labels\ndog,pet;animal;friend\n", ["dog", "pet;animal;friend"]),
        ("a,b,c\td\n", ["a,b,c", "d"]),
        ('"a;b;c",d\n', ["a;b;c", "d"]),
        ('\n,,\n a , "b" ,\n,,\n', ["a", "b", ""]),
        ('12" pan,b\n', ['12" pan', "b"]),
    ],
)
def test_the_separator_is_found(tmp_path, content, last):
    assert rows_of(tmp_path, content)[-1][1] == last


def test_two_equally_likely_separators(tmp_path):
    assert "sep=" in refusal(tmp_path, "a.csv", "a,b;c\n", "baskets")


def test_a_stray_quote_loses_only_its_own_row(tmp_path):
    skipped = []
    rows = rows_of(tmp_path, 'a,b\n"c,d\ne,"f"\n"g,h\ni,j\n', skip=skipped.append)
    assert rows == [(1, ["a", "b"]), (3, ["e", "f"]), (5, ["i", "j"])]
    assert [error.line for error in skipped] == [2, 4]


def test_below_title():
    rows = [(1, ["Words"]), (3, ["dog", "pet"]), (4, ["cat"]), (5, ["cow", "food"])]
    assert list(below_title(rows)) == rows[1:]


def test_baskets_padded_and_huge(tmp_path):
    huge = "z" * 200_000
    content = f"a;b;c\nb;;\n{huge};a;\n"
    assert sets_of(tmp_path, "a.csv", content) == [["a", "b", "c"], ["b"], [huge, "a"]]


@pytest.mark.parametrize(
    "content",
    [
        "size,colour\nbig,red\nsmall,red\n",
        "tea,jam,bun\negg,ham,oil\nham,oil,egg\n",
        "order,item\n1,tea\n1,jam\n",
        "a,b\nb,c\n",
        "Item 1,Item 2,Item 3\na,b\nc\n",
        "fly,swim,\n1,0,duck\n0,1,eel\n",
        "colour,big\nred,1\nred,0\nred,1\n",
        "Sizes\nsize,colour\nbig,red\n",
    ],
)
def test_an_ambiguous_layout_shows_the_choices(tmp_path, content):
    said = refusal(tmp_path, "a.csv", content)
    assert all(f"--from {layout}" in said for layout in ("baskets", "long", "cross", "table"))


@pytest.mark.parametrize(
    "content",
    [
        ",fly,swim,dig\nduck,X,x,\nhen,,,\n",
        "Birds\n\nname;fly;swim;dig\nduck;1;1;0\nhen;0;0;0\n",
        '"fly","swim","dig"\n"duck",TRUE,TRUE,FALSE\n"hen",FALSE,FALSE,FALSE\n',
        ",fly,swim,dig,,\nduck,yes,yes\nhen\n",
    ],
)
def test_cross(tmp_path, content):
    sets = read(tmp_path, "a.csv", content, ids=True)
    assert (sets.ids, sets.names) == (["duck", "hen"], ["fly", "swim", "dig"])
    assert list(sets.rows) == [[0, 1], []]


def test_cross_without_ids_and_with_a_bad_mark(tmp_path):
    assert sets_of(tmp_path, "a.csv", "a,b\n1,0\n1,1\n") == [["a"], ["a", "b"]]
    assert ':3: "so" under "b"' in refusal(tmp_path, "a.csv", "a,b\n1,0\n1,so\n", "cross")


@pytest.mark.parametrize("odd", ["1", "tRUE", "7", "so"])
def test_wide_cross_tables_equal_narrow_ones(tmp_path, monkeypatch, odd):
    monkeypatch.setattr(source_module, "READ_SIZE", 200)
    rng = random.Random(5)
    marks = ["", "0", "1", "X", "no", "TRUE", "NA", "0.0"]
    rows = [[f"r{at}", *rng.choices(marks, k=rng.randint(3, 5))] for at in range(60)]
    rows[40][2] = odd
    content = "\n".join(map(",".join, [["", "a", "b", "a", "c", "d"], *rows]))

    def found(wide):
        monkeypatch.setattr(csv_table, "WIDE", wide)
        sets = read_sets([saved(tmp_path, "a.csv", content, "cross", skip=[].append)], ids=True)
        return sets.names, sets.columns, sets.ids, list(sets.rows)

    assert found(2) == found(99)


def test_table(tmp_path):
    content = "Pets,,\npet name,legs,coat\nRex,4,?\nPip,,down\n"
    sets = read(tmp_path, "a.csv", content, "table", id_key="Pet Name", ids=True)
    assert (sets.ids, list(sets.sets())) == (["Rex", "Pip"], [["legs=4", "coat=?"], ["coat=down"]])
    assert sets_of(tmp_path, "a.csv", content, "table")[1] == ["pet name=Pip", "coat=down"]
    assert ":2: the row has 3 cells" in refusal(tmp_path, "a.csv", "a,b\n1,2,3\n", "table")


def test_long_in_any_order(tmp_path):
    lines = ["1,tea,2", "2,,1", "1,jam,1", "3,jam,1", "1,tea,5"]
    for seed in range(5):
        random.Random(seed).shuffle(lines)
        content = "\n".join(["Order No,Goods,n", *lines])
        sets = read(tmp_path, "a.csv", content, id_key="Order No", items_key="Goods", ids=True)
        baskets = dict(zip(sets.ids, map(sorted, sets.sets()), strict=True))
        assert baskets == {"1": ["jam", "tea"], "2": [], "3": ["jam"]}


def test_long_columns(tmp_path):
    assert sets_of(tmp_path, "a.csv", "x,a\nx,b\n", id_key="1", items_key="2") == [["a", "b"]]
    assert sets_of(tmp_path, "a.csv", "id,item\nx,a\nx,b\n") == [["a", "b"]]
    assert '--items-key one of "no", "what"' in refusal(tmp_path, "a.csv", "no,what\n1,a\n", "long")
    skipped = []
    source = saved(tmp_path, "a.csv", "id,item\n,a\nx,b\n", skip=skipped.append)
    assert (read_sets([source]).names, skipped[0].line) == (["b"], 2)


def test_a_stub_below_full_rows_is_refused(tmp_path):
    content = "a,b,c\n1,2,3\n4,5,\n7\n"
    assert ":4: the row ends after cell 1" in refusal(tmp_path, "a.csv", content, "table")
    assert sets_of(tmp_path, "a.csv", content.replace("5,", "5"), "table")[1] == ["a=4", "b=5"]


@pytest.mark.parametrize("heading", ["Orders in March\n\n", "Item 1,Item 2,Item 3\n"])
def test_a_heading_above_baskets_is_not_counted_as_one(tmp_path, heading):
    baskets = "tea,jam\ntea\nbun,tea,jam\n"
    errors = []
    found = read_sets(
        [saved(tmp_path, "a.csv", heading + baskets, format="baskets", skip=errors.append)]
    )
    assert list(found.sets()) == [["tea", "jam"], ["tea"], ["bun", "tea", "jam"]]
    assert [(error.line, "looks like a title" in error.cause) for error in errors] == [(1, True)]


@pytest.mark.parametrize(
    "baskets", ["green tea\ntea\njam\n", "p1,p2,p3\np4\np5,p6\n", "1,2\n3\n4\n"]
)
def test_a_first_basket_is_not_taken_for_a_heading(tmp_path, baskets):
    assert len(read_sets([saved(tmp_path, "a.csv", baskets, format="baskets")])) == 3


def test_a_name_among_the_cells_does_not_make_a_table_into_baskets(tmp_path):
    rows = [f"{'homeless' if at % 2 else 'housed'},{at % 3},{at % 4}," for at in range(12)]
    content = "homeless,kids,pets,note\n" + "\n".join([*rows, *["housed,1,1,new"] * 4])
    assert sets_of(tmp_path, "a.csv", content)[0] == ["homeless=housed", "kids=0", "pets=0"]
    words = content.translate(str.maketrans("0123", "abcd"))
    assert "several ways" in refusal(tmp_path, "b.csv", words)


@pytest.mark.parametrize("start", [0, 1])
def test_a_first_column_that_counts_the_rows_names_them(tmp_path, start):
    rows = (f"{start + at},oak,{at % 2}.5\n" for at in range(12))
    assert sets_of(tmp_path, "a.csv", "Nr.,hull,tons\n" + "".join(rows))[0] == [
        "hull=oak",
        "tons=0.5",
    ]
