"""What `streamcompress` remembers of how it read a table."""

import shutil
from dataclasses import replace

import pytest

from orepipe.formats.sets.reader import read_stream
from orepipe.formats.stream import state as stream_state
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.stream import Stream
from orepipe.miners.tables.reading import Reading
from tests.formats.reading import saved as saved_file
from tests.support import FIXTURES, jsonl, orepipe

HITS = [{"path": "ab"[at % 2], "ms": at * 7 % 60} for at in range(60)]
COMMAND = ["streamcompress", "--min-support", "0.1"]


@pytest.mark.parametrize("options", [[], ["--window", 50]])
def test_a_tiny_first_run_does_not_fix_the_scales(tmp_path, options):
    log = tmp_path / "log.jsonl"
    for rows in (1, 4, 60):
        log.write_bytes(jsonl(HITS[:rows]))
        found = orepipe(*COMMAND, log, *options, "--state", tmp_path / "state").records
        assert found == orepipe(*COMMAND, log, *options).records
    assert ["ms<20"] in [each["items"] for each in found]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("errors,retries,ok\n1,0,1\n0,1,0\n1,1,0\n" + "4,2,1\n3,5,0\n" * 9, []),
        ("tea,jam,egg\nbun,ham,oil\nfig,nut,rye\nsoy,cod,gin\n" + "tea\njam,egg\n" * 9, []),
        ("hull,size\n,m\n" + "oak,4\n" * 9, ["--from", "table"]),
    ],
)
def test_a_tiny_first_run_does_not_fix_the_layout(tmp_path, content, options):
    log, lines = tmp_path / "log.csv", content.splitlines(keepends=True)
    log.write_text("".join(lines[: 2 if options else 4]))
    orepipe(*COMMAND, log, *options, "--state", tmp_path / "state")
    log.write_text(content)
    found = orepipe(*COMMAND, log, *options, "--state", tmp_path / "state").records
    assert found == orepipe(*COMMAND, log, *options).records


def test_a_tiny_first_run_whose_file_has_gone_still_counts(tmp_path):
    for day in (1, 2, 3):
        (log := tmp_path / f"{day}.jsonl").write_bytes(jsonl(HITS[day : day + 2]))
        found = orepipe(*COMMAND, log, "--state", tmp_path / "state").records
        assert found[0]["seen"] == 2 * day
        log.unlink()


@pytest.mark.parametrize(
    ("content", "options", "fitted", "items"),
    [
        ("a,n\nx,(4)\n", {}, {"a": "nominal", "n": "cuts:5"}, ["a=x", "n=(4)"]),
        ("a,n\nx,#REF!\n", {}, {"a": "nominal", "n": "cuts:5"}, ["a=x", "n=#REF!"]),
        ("a,n\nx,$4\n", {}, {"a": "nominal", "n": "cuts:5"}, ["a=x", "n<5"]),
        ("a,n\nNA,1\n", {"scale": "a=nominal"}, {}, ["n=1"]),
        ("a\n\"['b', 'c']\"\n", {"split": ","}, {}, ["a=['b'", "a='c']"]),
    ],
)
def test_an_old_state_reads_cells_as_it_did(tmp_path, content, options, fitted, items):
    reading = replace(Reading.of(**options), fitted=fitted, begun_in=2)
    (rows,) = read_stream(saved_file(tmp_path, "a.csv", content, "table"), reading)
    assert list(rows.sets()) == [items]


def test_a_tiny_first_file_does_not_fix_the_scales(tmp_path):
    (tmp_path / "1.jsonl").write_bytes(jsonl(HITS[:3]))
    (tmp_path / "2.jsonl").write_bytes(jsonl(HITS[3:]))
    wanted = orepipe(*COMMAND, stdin=HITS).records
    assert orepipe(*COMMAND, tmp_path).records == wanted
    assert orepipe(*COMMAND, tmp_path, "--state", tmp_path / "state").records == wanted


def test_rows_that_cannot_be_read_again_get_a_message(tmp_path):
    command = [*COMMAND, "--state", tmp_path / "state"]
    orepipe(*command, stdin=HITS[:3])
    assert "give --scale ms=nominal" in orepipe(*command, stdin=HITS[3:], status=1).stderr
    assert orepipe(*command, "--scale", "ms=nominal", stdin=HITS[3:]).records[0]["seen"] == 60
    stream = Stream(0.1, layout="table")
    stream.update(HITS[:3])
    with pytest.raises(ArgumentError, match="now there are many"):
        stream.update(HITS[3:])


def test_the_encoding_may_change_only_while_all_items_are_ascii(tmp_path):
    log = tmp_path / "log.dat"
    command = [*COMMAND, log, "--state", tmp_path / "state"]
    log.write_bytes(b"tea\n")
    orepipe(*command)
    log.write_bytes(b"tea\ncaf\xe9\n")
    orepipe(*command, "--encoding", "cp1252")
    for other in ([], ["--encoding", "cp850"]):
        assert "made with --encoding cp1252" in orepipe(*command, *other, status=1).stderr
    assert orepipe(*command, "--encoding", "Windows-1252").records[0]["seen"] == 2


def test_a_state_of_version_2_goes_on_counting_a_row_of_units(tmp_path):
    """The fixture has counted the first four rows, from a `log.csv` that lay elsewhere."""
    saved, log = stream_state.read(str(FIXTURES / "table-v2.state")), tmp_path / "log.csv"
    log.touch()
    vars(saved.bookmarks[0]).update(path=str(log), inode=log.stat().st_ino, generation=0)
    stream_state.write(state := str(tmp_path / "state"), saved)
    for rows in (5, 6):
        log.write_text("hull,size\n,m\n" + "oak,4\n" * (rows - 1))
        outcome = orepipe(*COMMAND, log, "--from", "table", "--state", state)
        assert (outcome.records[0]["seen"], outcome.stderr) == (rows, "")


@pytest.mark.parametrize(
    ("name", "format"), [("a.txt", "jsonl"), ("a.cxt", "cxt"), ("a.cex", "cex")]
)
def test_from_is_suggested_only_if_it_was_not_given(tmp_path, name, format):
    (path := tmp_path / name).write_text("tea\n")
    assert "--from" in orepipe(*COMMAND, path, status=1).stderr
    assert "--from" not in orepipe(*COMMAND, path, "--from", format, status=1).stderr


@pytest.mark.parametrize(("version", "item"), [(3, "w=0 kg"), (4, "w<4 kg")])
def test_a_state_keeps_the_way_that_it_read_units(tmp_path, version, item):
    """The fixture has counted the first 240 rows, from a `log.csv` that is no longer there."""
    shutil.copy(FIXTURES / f"units-v{version}.state", state := tmp_path / "state")
    (log := tmp_path / "log.csv").write_text(
        "w\n" + "".join(f"{at % 12} kg\n" for at in range(252))
    )
    found = orepipe(
        "streamcompress", log, "--from", "table", "--min-support", "5%", "--state", state
    )
    assert {each["seen"] for each in found.records} == {252}
    assert [item] in [each["items"] for each in found.records]


def test_an_empty_first_run_does_not_fix_the_scales_either(tmp_path):
    log = tmp_path / "log.jsonl"
    for rows in (0, 5, 60):
        log.write_bytes(jsonl(HITS[:rows]))
        found = orepipe(*COMMAND, log, "--state", tmp_path / "state").records
    assert found == orepipe(*COMMAND, log).records != []


def ledger(rows):
    def row(at):
        sum, size = (
            f"{at % 20}.00{'-' * (at % 20 == 1)}",
            "1 MB" if at % 20 == 2 else f"{at % 20} KB",
        )
        return f"{sum},{size}\n" + "\nSouth,\nsum,size\n" * (at == 100)

    return "sum,size\n" + "".join(map(row, range(rows)))


@pytest.mark.parametrize(("version", "seen", "as_words"), [(4, 261, True), (5, 260, False)])
def test_a_state_keeps_the_way_that_it_read_a_ledger(tmp_path, version, seen, as_words):
    """The fixture has counted `ledger(240)`, from a file that is no longer there."""
    shutil.copy(FIXTURES / f"ledger-v{version}.state", state := tmp_path / "state")
    (log := tmp_path / "log.csv").write_text(ledger(260))
    options = "--from", "table", "--min-support", "2%", "--state", state
    found = orepipe("streamcompress", log, *options).records
    assert {each["seen"] for each in found} == {seen}
    items = {item for each in found for item in each["items"]}
    assert {"sum=1.00-" in items, "size=1 MB" in items} == {as_words}


def test_a_young_stream_that_outgrows_its_scale_stops_and_loses_no_rows(tmp_path):
    command = *COMMAND, "--window", 1000, "--state", tmp_path / "state"
    orepipe(*command, stdin=HITS[:3])
    assert "--scale ms=nominal" in orepipe(*command, stdin=HITS[3:], status=1).stderr
    assert orepipe(*command, "--scale", "ms=nominal", stdin=HITS[3:]).records[0]["seen"] == 60


def uploads(rows):
    sizes, ways = ["512", "4.0K", "20K", "1.5M"], ['"Mail, Chat (text, voice)"', "Mail"]
    return "size,way\n" + "".join(f"{sizes[at % 4]},{ways[at % 2]}\n" for at in range(rows))


@pytest.mark.parametrize(
    ("version", "supports"),
    [
        (5, {"size<10 K": 65, "size>=10 K": 130, "way=Chat (text": 130, "way=voice)": 130}),
        (6, {"size<10 K": 130, "size>=10 K": 130, "way=Chat (text, voice)": 130}),
    ],
)
def test_a_state_keeps_the_way_that_it_read_sizes_and_lists(tmp_path, version, supports):
    """The fixture has counted `uploads(240)`, from a file that is no longer there."""
    shutil.copy(FIXTURES / f"uploads-v{version}.state", state := tmp_path / "state")
    (log := tmp_path / "log.csv").write_text(uploads(260))
    options = "--from", "table", "--scale", "size=cuts:10K", "--scale", "way=split:,", "--skip-bad"
    window = "--window", 1000, "--emit", "all", "--state", state
    found = orepipe(*COMMAND, log, *options, *window).records
    singles = {each["items"][0]: each["support"] for each in found if len(each["items"]) == 1}
    assert singles == supports | {"way=Mail": 195 if version == 5 else 260}


@pytest.mark.parametrize("options", [[], ["--from", "table"], ["--ignore", "time"]])
@pytest.mark.parametrize("new_rows", [1, 40])
def test_a_truncated_log_keeps_its_header(tmp_path, options, new_rows):
    rows = [f"2027-01-0{1 + at % 3},{'ab'[at % 2]},{'xyz'[at % 3]}\n" for at in range(340)]
    log, whole = tmp_path / "log.csv", tmp_path / "whole.csv"
    command = *COMMAND, *options, "--window", 1000
    log.write_text("time,path,verdict\n" + "".join(rows[:300]))
    whole.write_text("time,path,verdict\n" + "".join(rows[: 300 + new_rows]))
    orepipe(*command, log, "--state", tmp_path / "state")
    log.write_text("".join(rows[300 : 300 + new_rows]))
    for _ in range(2):
        found = orepipe(*command, log, "--state", tmp_path / "state").records
        assert found == orepipe(*command, whole).records


@pytest.mark.parametrize("command", [["itemsets", "--min-count", 1], COMMAND])
@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx", "a.jsonl"])
def test_a_layout_finds_any_table_in_a_folder(tmp_path, command, name):
    frame = pytest.importorskip("pandas").DataFrame({"hull": ["oak", "oak"]})
    if name == "a.jsonl":
        frame.to_json(tmp_path / name, orient="records", lines=True)
    else:
        (frame.to_excel if name == "a.xlsx" else frame.to_parquet)(tmp_path / name, index=False)
    (found,) = orepipe(*command, tmp_path, "--from", "table").records
    assert (found["items"], found["support"]) == (["hull=oak"], 2)


def test_a_column_that_was_all_distinct_at_first_still_gives_items(tmp_path):
    rows = [{"ip": f"10.0.{at}.1", "status": 200} for at in range(300)]
    command = [*COMMAND, log := tmp_path / "log.jsonl", "--window", 300, "--state", tmp_path / "s"]
    log.write_bytes(jsonl(rows))
    orepipe(*command)
    log.write_bytes(jsonl(rows + [{"ip": "10.9.9.9", "status": 401}] * 300))
    assert [each["items"] for each in orepipe(*command).records] == [["ip=10.9.9.9", "status=401"]]


@pytest.mark.parametrize(("begun_in", "items"), [(3, ["a", "b"]), (4, ["a"])])
@pytest.mark.parametrize(
    ("record", "options"),
    [
        ({"items": {"a": 1, "b": 0}}, {}),
        ({"items": {"a": 0.5, "b": 0.0}}, {}),
        ({"on": {"a": True, "b": False}}, {"items_key": "on"}),
        ({"on": {"a": "1.2", "b": None}}, {"items_key": "on"}),
        ({"t": 1, "items": {"a": 1, "b": 0}}, {"time_key": "t"}),
    ],
)
def test_an_item_that_is_off_counts_only_in_an_older_state(
    tmp_path, record, options, begun_in, items
):
    reading = replace(Reading.of(**options), begun_in=begun_in)
    (rows,) = read_stream(saved_file(tmp_path, "a.jsonl", jsonl([record])), reading)
    assert list(rows.sets()) == [items]


def survey(rows):
    answers = (f"{900 + at},{'yes' if at % 4 else 'no'},{'ab'[at % 2]}\n" for at in range(rows))
    return "id,Fan?,Town\n,Response,Response\n" + "".join(answers)


@pytest.mark.parametrize(("version", "rows"), [(6, 261), (7, 260)])
def test_a_state_keeps_the_way_that_it_read_a_surveys_header(tmp_path, version, rows):
    """The fixture has counted `survey(240)`, from a file that is no longer there."""
    shutil.copy(FIXTURES / f"survey-v{version}.state", state := tmp_path / "state")
    (log := tmp_path / "log.csv").write_text(survey(260))
    options = "--from", "table", "--ignore", "id", "--window", 1000, "--state", state
    assert {each["seen"] for each in orepipe(*COMMAND, log, *options).records} == {rows}


@pytest.mark.parametrize("command", [("itemsets",), ("itemsets", "--against"), COMMAND])
def test_a_first_file_of_one_row_takes_its_layout_from_a_longer_one(tmp_path, command):
    rows = "".join(f"x,y{at % 3},z{at % 2}\n" for at in range(30))
    (one := tmp_path / "one.csv").write_text("A,B,C\nx,y0,z1\n")
    (many := tmp_path / "many.csv").write_text("a,b,c\n" + rows)
    words = command[0], one, *command[1:], many
    assert orepipe(*words).records == orepipe(*words, "--from", "table").records != []


@pytest.mark.parametrize("name", ["a.jsonl", "b.jsonl"])
def test_numbers_that_a_log_gains_late_do_not_stop_it(tmp_path, name):
    (tmp_path / "a.jsonl").write_bytes(
        jsonl({"a": at % 3, "b": at % 7, "c": 1} for at in range(300))
    )
    runs = []
    for numbers in (), range(3), range(3, 40), range(40, 80):
        with open(tmp_path / name, "ab") as log:
            log.write(jsonl({"a": at % 3, "b": 0, "c": 1, "ms": at} for at in numbers))
        runs.append(orepipe(*COMMAND, tmp_path, "--state", tmp_path / "state"))
    assert [run.records[0]["seen"] for run in runs] == [300, 303, 340, 380]
    assert ["--scale ms=cuts:A,B" in run.stderr for run in runs] == [False, False, True, False]
