import random
from importlib import import_module

import pytest

from orepipe.formats.io import compression
from orepipe.formats.io.source import CutShort, Source
from orepipe.miners.core.errors import DataError

CODECS = {suffix: import_module(name) for suffix, name in compression._MODULES.items()}
zstd = CODECS[".zst"]
PARTS = [b"tea\n" * 50, b"", random.Random(0).randbytes(300), b"jam\n"]
every_codec = pytest.mark.parametrize("suffix", CODECS)


def read(tmp_path, suffix, content):
    (tmp_path / f"a{suffix}").write_bytes(content)
    return Source(str(tmp_path / f"a{suffix}")).read_bytes()


@every_codec
@pytest.mark.parametrize("padding", [0, 4, 512])
@pytest.mark.parametrize("read_size", [1, 7, 1 << 16])
def test_every_stream_is_read_whatever_pads_it(tmp_path, monkeypatch, suffix, padding, read_size):
    monkeypatch.setattr(compression, "_READ_SIZE", read_size)
    content = b"".join(CODECS[suffix].compress(part) + bytes(padding) for part in PARTS)
    assert read(tmp_path, suffix, content) == b"".join(PARTS)


@every_codec
def test_streams_that_are_longer_than_a_read(tmp_path, suffix):
    part = b"tea and jam\n" * 30_000
    assert read(tmp_path, suffix, CODECS[suffix].compress(part) * 2) == part * 2


@every_codec
def test_a_cut_inside_any_stream_is_an_error(tmp_path, suffix):
    stream = CODECS[suffix].compress(PARTS[0])
    for before in (b"", stream):
        for size in range(2, len(stream)):
            with pytest.raises(CutShort):
                read(tmp_path, suffix, before + stream[:size])


@every_codec
def test_damage_to_a_later_stream_never_loses_rows_in_silence(tmp_path, suffix):
    options = {"options": {zstd.CompressionParameter.checksum_flag: 1}} if suffix == ".zst" else {}
    stream = CODECS[suffix].compress(b"tea\n", **options)
    for at in range(len(stream)):
        damaged = stream[:at] + bytes([stream[at] ^ 0x55]) + stream[at + 1 :]
        try:
            content = read(tmp_path, suffix, stream + damaged + stream)
        except DataError:
            continue
        assert content == b"tea\n" * 3


@every_codec
@pytest.mark.parametrize("rest", [b"x", b"a row that was appended\n", b"\0\0\0\0jam\n"])
def test_other_bytes_after_the_last_stream_are_an_error(tmp_path, suffix, rest):
    with pytest.raises(DataError, match="cannot be unpacked"):
        read(tmp_path, suffix, CODECS[suffix].compress(b"tea\n") + rest)


def test_zstd_with_its_longest_window(tmp_path):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    assert read(tmp_path, ".zst", packer.compress(b"tea\n") + packer.flush()) == b"tea\n"


def skippable(content):
    return b"\x5d\x2a\x4d\x18" + len(content).to_bytes(4, "little") + content


@pytest.mark.parametrize("pack", [bytes, zstd.compress])
def test_zstd_with_its_dictionary_in_front(tmp_path, pack):
    records = [b"record %d of the crawl, with page %d\n" % (n, n * n) for n in range(300)]
    dictionary = zstd.train_dict(records, 1000)
    frames = b"".join(zstd.compress(record, zstd_dict=dictionary) for record in records)
    content = skippable(pack(dictionary.dict_content)) + frames
    assert read(tmp_path, ".zst", content) == b"".join(records)


def test_other_skippable_frames_are_passed_over(tmp_path):
    assert read(tmp_path, ".zst", (skippable(b"note") + zstd.compress(b"a\n")) * 2) == b"a\na\n"
