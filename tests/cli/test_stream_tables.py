"""What `streamcompress` remembers of how it read a table."""

import pytest

from orepipe.formats.stream import state as stream_state
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.stream import Stream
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
