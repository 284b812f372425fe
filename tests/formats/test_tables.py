import json
import random
import zipfile
from contextlib import suppress

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

from orepipe.formats.io import source as source_module
from orepipe.formats.io.source import Source
from orepipe.formats.sets.reader import read_sets, stream_sets
from orepipe.miners.core.errors import DataError, LimitError, OrepipeError
from orepipe.miners.core.rows import as_transactions
from orepipe.miners.tables.reading import Reading
from tests.formats.reading import read, refusal, saved, sets_of

HEADER = ["boat", "hull", "metres"]
BOATS = [[f"b{at}", ["oak", "steel", None][at % 3], at + 0.5] for at in range(12)]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in BOATS]
SIZES = ["metres<4.5"] * 4 + ["4.5<=metres<8.5"] * 4 + ["metres>=8.5"] * 4
EXPECTED = [[f"hull={row[1]}"] * bool(row[1]) + [it] for row, it in zip(BOATS, SIZES, strict=True)]


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.fixture
def files(tmp_path):
    text = "".join(",".join(str(it or "NA") for it in row) + "\n" for row in [HEADER, *BOATS])
    (tmp_path / "a.csv").write_text(text)
    (tmp_path / "b.csv").write_text("Boats\n\n" + text.replace(",", ";").replace(".", ","))
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, RECORDS)))
    parquet.write_table(pa.Table.from_pylist(RECORDS), tmp_path / "a.parquet")
    workbook(tmp_path / "a.xlsx", [["Boats"], [], HEADER, *BOATS])
    return sorted(tmp_path.iterdir())


def test_every_format_gives_the_same_sets(files, monkeypatch):
    for path in files:
        sets = read_sets(path, ids=True)
        assert (list(sets.sets()), sets.ids[1]) == (EXPECTED, "b1"), path
        assert (set(sets.columns), sets.cells[0]()["hull"][1]) == ({"hull", "metres"}, "steel")
    monkeypatch.setattr(source_module, "READ_SIZE", 40)
    for path in files:
        assert [it for batch in stream_sets(path) for it in batch.sets()] == EXPECTED, path
    assert list(read_sets(files, ignore="Boat").sets()) == EXPECTED * len(files)


def test_damaged_files_get_a_message(files):
    rng = random.Random(1)
    for path in files:
        whole = path.read_bytes()
        for _ in range(3 if path.suffix == ".xlsx" else 150):
            data = bytearray(whole)
            for _ in range(3):
                data[rng.randrange(len(data))] = rng.choice(b',;"\n1{[\xff')
            path.write_bytes(data)
            with suppress(OrepipeError):
                assert len(read_sets(path, ids=True)) < 20


@pytest.mark.parametrize(
    ("name", "content", "format", "options", "expected"),
    [
        (
            "a.tsv",
            "Lee, Al\nLee, Al\tWu, Bo\n",
            "baskets",
            {},
            [["Lee, Al"], ["Lee, Al", "Wu, Bo"]],
        ),
        ("a.dat", "@ITEM=4=oak\n%x\n4 5\n", None, {}, [["oak", "5"]]),
        ("a.dat", "#oak #elm\n@al\n", None, {}, [["#oak", "#elm"], ["@al"]]),
        ("a.csv", "id,items\n1,a| b\n2,a\n", None, {"split": "|"}, [["a", "b"], ["a"]]),
        ("a.csv", "7,a,b\n8,a\n", "baskets", {"id_key": 1}, [["a", "b"], ["a"]]),
        ("a.csv", "id,p,q\n1,a,b\n1,c,\n", None, {"items_key": ["p", "q"]}, [["a", "c", "b"]]),
        ("a.csv", "bill,a,b\n70,2,NA\n90,0,3\n", "cross", {}, [["a"], ["b"]]),
        ("a.csv", "0,1\n1,1\n1,0\n", "cross", {}, [["2"], ["1", "2"], ["1"]]),
        ("a.csv", "no,title,a,b\ns1,Up,1,0\ns2,On,1,1\n", None, {}, [["a"], ["a", "b"]]),
        ("a.csv", "a,b\nNA,1\n", None, {"scale": "nominal"}, [["a=NA", "b=1"]]),
        ("a.csv", "a;b\nz;1,500\n", None, {"scale": "b=cuts:2", "decimal": ","}, [["a=z", "b<2"]]),
        ("a.csv", "a,b\n4.0,z\n4,z\n", "table", {}, [["a=4", "b=z"]] * 2),
        ("a.csv", "a\n２.５\n", None, {"scale": "cuts:2"}, [["a>=2"]]),
        ("a.csv", "r\nEU\nNA\nAPAC\n", "table", {}, [["r=EU"], ["r=NA"], ["r=APAC"]]),
        ("a.csv", "r\nlow\nNA\n", "table", {}, [["r=low"], []]),
        ("a.csv", "r\nlow\nNA\n", None, {"scale": "r=nominal"}, [["r=low"], ["r=NA"]]),
        ("a.csv", 'u\n"a, b"\nb\n', "table", {}, [["u=a, b"], ["u=b"]]),
        ("a.csv", 'u\n"a, b"\n"b, a"\n', "table", {}, [["u=a, b"], ["u=b, a"]]),
        ("a.csv", 'u\n"a,b"\n"b,a"\nb\n', "table", {}, [["u=a", "u=b"], ["u=b", "u=a"], ["u=b"]]),
        ("a.csv", "r\nCA\nNA\nNY\n", "table", {}, [["r=CA"], [], ["r=NY"]]),
        ("a.csv", "n,Item 1,Item 2,Item 3\n2,a,b,\n1,b,,\n", None, {}, [["a", "b"], ["b"]]),
        ("a.csv", 'u\n"Ely, UK"\n"Rye, UK"\n', "table", {}, [["u=Ely, UK"], ["u=Rye, UK"]]),
        ("a.csv", "id,items\n1,\"['a', 'b']\"\n2,[]\n", None, {"split": ","}, [["a", "b"], []]),
        (
            "a.jsonl",
            '{}\n{"k":null}\n{"k":{"a":"1.2"}}\n',
            None,
            {"items_key": "k"},
            [[], [], ["a"]],
        ),
        ("a.jsonl", '{"l":[{"s":"a"},{"s":7}]}\n', None, {"items_key": "l.s"}, [["a", "7"]]),
        ("a.jsonl", '{"a":"x","b":"y","items":2}\n', None, {}, [["a=x", "b=y", "items=2"]]),
        ("a.ctx", "B\n\n1\n1\n\nelm\ntall\nX\n", None, {}, [["tall"]]),
        (
            "a.jsonl",
            '{"o":1,"p":"a"}\n{"o":1,"p":7}\n',
            None,
            {"id_key": "o", "items_key": "p"},
            [["a", "7"]],
        ),
        (
            "a.jsonl",
            '{"code":500,"ok":false}\n{"at":"/"}\n',
            None,
            {},
            [["code=500", "ok=false"], ["at=/"]],
        ),
    ],
)
def test_files_as_people_have_them(tmp_path, name, content, format, options, expected):
    assert sets_of(tmp_path, name, content, format, **options) == expected


@pytest.mark.parametrize(
    ("content", "options", "said"),
    [
        ('id,items\n1,"a,b"\n2,"a,c"\n', {}, "--split ','"),
        ("a;b\nx;1,500\n", {"scale": "b=cuts:2"}, "could be 1500 or 1.5; give --decimal"),
        ("a,b\nx,1\ny,big\n", {"scale": "b=ordinal:2"}, ':3: "big" under "b" is text'),
        ("who,a,b\nx,0,2\ny,3,0\nz,0,0\n", {}, "choose --from cross if so"),
        (
            "Member No,day,itemName\n" + "".join(f"{at % 250},d,i{at % 7}\n" for at in range(500)),
            {},
            'share their "Member No" may be one basket',
        ),
        ('{"a":1,"b":"c"}\n', {"layout": "table"}, ":1: this looks like JSON, not CSV"),
        ("a,b\nx,y\n", {"scale": "bins:2"}, "is for numbers"),
        ("hull,b\nx,1\n", {"columns": "hul"}, 'no column is named "hul"; give --columns one of'),
        ("t,b\n5,x\nsoon,y\n", {"time_key": "t"}, ':3: "soon" is not a time'),
        ("t,b\n5,x\n9999-12-31,y\n", {"time_key": "t"}, ':3: "9999-12-31" is more than 10 years'),
        ("t,b\n5,x\n,y\n", {"time_key": "t"}, ':3: the row has no "t"'),
    ],
)
def test_messages(tmp_path, content, options, said):
    assert said in refusal(tmp_path, "a.csv", content, **options)


def test_numbers_under_the_name_of_a_code_are_not_binned(tmp_path):
    content = "ms,httpStatus\n" + "".join(f"{at % 12},{200 + at % 12}\n" for at in range(24))
    assert sets_of(tmp_path, "a.csv", content, "table")[0] == ["ms<4", "httpStatus=200"]


def test_http_statuses_are_not_binned_under_any_name(tmp_path):
    codes = [200, 201, 204, 301, 302, 304, 400, 401, 403, 404, 499, 500, 502] * 2
    content = "".join(f'{{"reply":"{it}","lines_of_code":{at}}}\n' for at, it in enumerate(codes))
    assert sets_of(tmp_path, "a.jsonl", content)[0] == ["reply=200", "lines_of_code<9"]


def test_the_names_of_a_cross_table_may_stand_last(tmp_path):
    content = "a,b,who\n" + "".join(f"1,{at % 2},{name}\n" for at, name in enumerate("pqrsuv"))
    found = read(tmp_path, "a.csv", content, ids=True)
    assert (list(found.sets()), found.ids) == ([["a"], ["a", "b"]] * 3, list("pqrsuv"))


def test_times_and_skipped_rows(tmp_path):
    content = '{"t":"1970-01-01T00:01:00Z","items":["a"],"n":1}\n{"t":"x","items":["b"]}\n'
    skipped = []
    sets = read_sets(saved(tmp_path, "a.jsonl", content, skip=skipped.append), time_key="t")
    assert (sets.names, list(sets.times), skipped[0].line) == (["a"], [60], 2)


def test_workbooks_with_several_sheets_and_bombs(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [["note"]], [HEADER, *BOATS])
    with pytest.raises(DataError, match="--sheet one of"):
        read_sets(path)
    assert list(read_sets(Source(path, "xlsx"), sheet="sheet2").sets()) == EXPECTED
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CV900000"] = 1
    book.save(path)
    with pytest.raises(LimitError):
        read_sets(path)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" ")
        archive.filelist[0].file_size = 2**31 - 2
    with pytest.raises(LimitError):
        read_sets(path)


def test_a_cell_that_is_merged_downwards_is_in_each_row(tmp_path):
    book = openpyxl.Workbook()
    for row in [[], [None, "id", "item"], [None, 7, "a"], [None, None, 0.1 + 0.2], [None, 8, 0.3]]:
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.save(path := tmp_path / "a.xlsx")
    assert list(read_sets(path, id_key="id", items_key="item").sets()) == [["a", "0.3"], ["0.3"]]


@pytest.mark.parametrize("encoding", ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_parquet_with_delta_encodings(tmp_path, encoding):
    options = {"use_dictionary": False, "column_encoding": {"hull": encoding}}
    parquet.write_table(pa.Table.from_pylist(RECORDS), path := tmp_path / "a.parquet", **options)
    assert list(read_sets(path).sets()) == EXPECTED


def test_parquet_whose_lists_expand_hugely(tmp_path):
    table = pa.table(
        {"items": pa.ListArray.from_arrays([0, 2_000_000], pa.repeat(True, 2_000_000))}
    )
    with parquet.ParquetWriter(path := tmp_path / "a.parquet", table.schema) as writer:
        for _ in range(10):
            writer.write_table(table)
    with pytest.raises(LimitError, match="bomb"):
        read_sets(path)


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_nested_objects_give_columns(tmp_path, suffix):
    # The keys are in alphabetical order, since older Arrow sorts the fields that it infers.
    records = [{"code": 5, "to": {"by": {"os": os}, "path": "/"}} for os in ("bsd", "qnx")]
    (path := tmp_path / f"a.{suffix}").write_text("\n".join(map(json.dumps, records)))
    if suffix == "parquet":
        parquet.write_table(pa.Table.from_pylist(records), path)
    assert next(read_sets(path).sets()) == ["code=5", "to.by.os=bsd", "to.path=/"]
    assert next(read_sets(path, ignore="to.by").sets()) == ["code=5", "to.path=/"]
    assert next(read_sets(path, columns="to").sets()) == ["to.by.os=bsd", "to.path=/"]
    assert list(read_sets(path, id_key="code", items_key="to.by.os").sets()) == [["bsd", "qnx"]]


def test_the_scanner_of_records_agrees_with_python(tmp_path):
    rng = random.Random(4)
    plain = [None, 1, 1.0, -2.5, 1e-9, "", "1", "é", 'a"b', "😀", {}, [], ["p", 2], [{"k": "q"}]]

    def record(depth):
        keys = rng.sample(["a", "b", "é", 'c"'], rng.randint(1, 3))
        return {
            it: record(depth - 1) if rng.random() < depth / 4 else rng.choice(plain) for it in keys
        }

    for _ in range(60):
        records = [record(2) for _ in range(rng.randint(1, 30))]
        lines = (json.dumps(it, ensure_ascii=rng.random() < 0.5) for it in records)
        found = sets_of(tmp_path, "a.jsonl", "\n".join(lines), "table")
        wanted = as_transactions(records, "rows", Reading.of(layout="table")).sets()
        assert list(map(sorted, found)) == list(map(sorted, wanted))


def test_records_that_share_no_keys_are_refused(tmp_path):
    with pytest.raises(LimitError):
        read(tmp_path, "a.jsonl", "".join(f'{{"k{at}":1}}\n' for at in range(5000)))
