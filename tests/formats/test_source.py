import gzip
import random
import subprocess
import sys
import tracemalloc

import pytest

from orepipe.formats.io import source
from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.miners.core.errors import DataError, LimitError


def lines(tmp_path, content, name="input", **options):
    (tmp_path / name).write_bytes(content)
    return [(n, line.decode()) for n, line in Source(str(tmp_path / name), **options).lines()]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_survive_any_cut_between_reads(tmp_path, monkeypatch, codec, end):
    monkeypatch.setattr(source, "READ_SIZE", 5)
    text = ["ab", "東京\u2028𠮷", "", "last"]
    assert lines(tmp_path, end.join(text).encode(codec)) == list(enumerate(text, 1))


def test_other_encodings_are_named_by_the_user(tmp_path):
    with pytest.raises(DataError, match=r"input:2: this is not UTF-8 text.*--encoding"):
        lines(tmp_path, b"ok\ncaf\xe9\n")
    assert lines(tmp_path, b"ok\ncaf\xe9\n", encoding="cp1252") == [(1, "ok"), (2, "café")]


@pytest.mark.parametrize("named", ["utf-8", "cp1252", "utf-16-le"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_decides_and_is_dropped(tmp_path, codec, named):
    assert lines(tmp_path, "\ufeffcafé".encode(codec), encoding=named) == [(1, "café")]


@pytest.mark.parametrize(("name", "pack"), [("log", bytes), ("log.gz", gzip.compress)])
@pytest.mark.parametrize("hole", [4, 1 << 20, 5_000_001])
def test_only_a_log_may_start_with_a_hole(tmp_path, monkeypatch, name, pack, hole):
    content = pack(bytes(hole) + b"a\nb\n")
    with pytest.raises(DataError):
        lines(tmp_path, content, name)
    monkeypatch.setattr(source, "BOMB_BYTES", 2 << 20)
    monkeypatch.setattr(source, "MAX_RECORD_BYTES", 100)
    assert lines(tmp_path, content, name, is_log=True) == [(1, "a"), (2, "b")]


def test_a_closed_stdin_is_named(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(DataError, match="<stdin>: cannot be read: it is closed"):
        Source("-").read_bytes()


def test_a_skipped_line_is_gone_and_keeps_the_numbers(tmp_path):
    errors = []
    assert lines(tmp_path, b"ab\n\xff\n\0\ncd", skip=errors.append) == [(1, "ab"), (4, "cd")]
    assert [error.line for error in errors] == [2, 3]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_stays_flat_over_text_with_a_few_wide_letters(tmp_path):
    rng = random.Random(0)
    with (tmp_path / "input").open("w", encoding="utf-8") as file:
        for _ in range(2500):
            print("a" * rng.randrange(80_000) + "–" * rng.randrange(8), file=file)
    script = """if True:
        import re, sys
        from orepipe.formats.io.source import Source
        sum(1 for _ in Source(sys.argv[1]).lines())
        print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
    """
    kibibytes = subprocess.check_output([sys.executable, "-c", script, tmp_path / "input"])
    assert int(kibibytes) < 45_000


def test_an_endless_line_is_refused():
    with pytest.raises(LimitError, match="/dev/zero:1: the line is longer"):
        list(Source("/dev/zero").lines())


def test_a_compression_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "BOMB_BYTES", 1 << 20)
    with pytest.raises(LimitError, match="compression bomb"):
        lines(tmp_path, gzip.compress((b"a" * 999 + b"\n") * 3000 + b" " * (100 << 20)), "bomb.gz")


def test_a_number_that_would_lose_digits_is_refused():
    with pytest.raises(DataError, match="too large to keep exactly"):
        jsonl.as_text(jsonl.loads(b"123456789012345678901234567890"), "an item")


def test_a_short_line_takes_little_memory():
    tracemalloc.start()
    kept = [jsonl.line([number]) for number in range(1000)]
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept[7] == b"[7]\n"
    assert size < 200_000
