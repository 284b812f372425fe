"""Items that differ only in their spelling are pointed out."""

import pytest

from tests.cli.test_stream_tables import COMMAND
from tests.support import orepipe


def test_values_that_differ_only_in_case_are_pointed_out():
    table, options = "ok,hull\nYes,oak\nyes,elm\nNo,oak\nNo,elm\n", ("itemsets", "--from", "table")
    assert '"Yes", "yes" under "ok" count as two items' in orepipe(*options, stdin=table).stderr
    assert orepipe(*options, "--scale", "ok=nominal", stdin=table).stderr == ""
    assert "count as two items" in orepipe(*options, stdin="a,b\ncafé,x\ncafe\u0301,x\n").stderr


def test_so_are_such_items_and_ids_of_baskets():
    lines, keys = "o,p\nA1,Tea\na1,jam\nA2,tea\n", ("--id-key", "o", "--items-key", "p")
    said = orepipe("itemsets", "--from", "long", *keys, stdin=lines).stderr
    assert '"Tea", "tea" under "p" count as two items' in said
    assert '"A1", "a1" under "o" count as two baskets' in said


@pytest.mark.parametrize("command", [("itemsets",), COMMAND])
@pytest.mark.parametrize(
    ("format", "rows"),
    [("jsonl", '["Tea","jam"]\n["tea"]\n'), ("baskets", "Tea,jam\ntea\n"), ("fimi", "Tea\ntea\n")],
)
def test_so_are_such_items_in_lists(command, format, rows):
    said = orepipe(*command, "--from", format, stdin=rows).stderr
    assert '"Tea", "tea" count as two items' in said
    assert orepipe(*command, "--from", format, stdin=rows.replace("tea", "Tea")).stderr == ""


@pytest.mark.parametrize("command", [("itemsets", "--against"), COMMAND])
def test_so_are_those_of_two_files(tmp_path, command):
    (one := tmp_path / "a.dat").write_text("Tea jam\n")
    (other := tmp_path / "b.dat").write_text("tea jam\n")
    assert '"Tea", "tea" count as two' in orepipe(command[0], one, *command[1:], other).stderr


def test_so_are_items_with_a_space_around_them():
    assert '"tea", "tea " count as two' in orepipe("itemsets", stdin=[["tea"], ["tea "]]).stderr
