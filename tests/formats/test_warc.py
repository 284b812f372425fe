import gzip
import io
import zipfile
import zlib

import brotli
import pytest

from orepipe.formats.io.compression import through_codec
from orepipe.formats.io.source import Source
from orepipe.formats.pages.reader import read_pages
from orepipe.formats.wrappers.page_input import tree_of
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.visible_text import visible_text
from tests.support import jsonl, orepipe

TEXT = " ".join(f"seam {n * n}" for n in range(60))
PAGE = f"<p>{TEXT}".encode()
HTML = "Content-Type: text/html"


def record(body=PAGE, *http, kind="response", more="", before="", url="http://mine.test/"):
    lines = "".join(f"{line}\r\n" for line in http or [HTML])
    block = f"{before}HTTP/1.1 200 OK\r\n{lines}\r\n".encode() + body
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\n{more}"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def zstd(data):
    with through_codec(packed := io.BytesIO(), ".zst", "wb") as stream:
        stream.write(data)
    return packed.getvalue()


def chunked(data):
    parts = [data[at : at + 50] for at in range(0, len(data), 50)]
    return b"".join(b"%X;n\r\n%b\r\n" % (len(part), part) for part in parts) + b"0\r\nA: b\r\n\r\n"


@pytest.fixture
def read(tmp_path):
    """The texts of an archive's pages, and what is reported as left out."""

    def texts(archive):
        (path := tmp_path / "crawl").write_bytes(archive)
        notes = []
        pages = read_pages(Source(str(path), "warc", on_left_out=notes.append))
        found = [visible_text(tree_of(page)) for page in pages]
        return found, [note.cause for note in notes]

    return texts


CODINGS = [
    ("Content-Encoding: br", brotli.compress(PAGE)),
    ("content-encoding: ZSTD", zstd(PAGE)),
    ("Content-Encoding: x-gzip", gzip.compress(PAGE)),
    ("Content-Encoding: gzip", gzip.compress(PAGE[:9]) + gzip.compress(PAGE[9:]) + b"junk"),
    ("Content-Encoding: deflate", zlib.compress(PAGE)),
    ("Content-Encoding: deflate", zlib.compress(PAGE, wbits=-15)),
    ("Content-Encoding: gzip, br", brotli.compress(gzip.compress(PAGE))),
    ("Transfer-Encoding: CHUNKED", chunked(PAGE)),
    ("Transfer-Encoding: gzip, chunked", chunked(gzip.compress(PAGE))),
    (f"Content-Length: {len(PAGE)}", PAGE),
]


@pytest.mark.parametrize(("header", "body"), CODINGS, ids=[header for header, _ in CODINGS])
def test_a_body_is_decoded_whole_or_reported(read, header, body):
    assert read(record(body, HTML, header)) == ([TEXT], [])
    assert read(record(PAGE, HTML, header)) == ([TEXT], [])  # stored after decoding
    texts, (note,) = read(record(body[:-40], HTML, header))
    assert not texts and "cut short" in note


@pytest.mark.parametrize(
    ("coding", "body", "cause"),
    [
        ("compress", b"\x1f\x9d\x90\x01", "unknown coding"),
        ("gzip", gzip.compress(PAGE)[:-8] + bytes(8), "cannot be unpacked"),
        ("zstd", zstd(bytes(65 << 20)), "larger than the limit"),
        ("br", brotli.compress(bytes(65 << 20), quality=1), "larger than the limit"),
    ],
    ids=["unknown", "damaged", "zstd bomb", "brotli bomb"],
)
def test_an_unreadable_body_is_refused(read, coding, body, cause):
    with pytest.raises(DataError, match=cause):
        read(record(body, HTML, f"Content-Encoding: {coding}"))


def test_interim_responses_are_passed_over(read):
    interim = "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: <a>\r\n\r\n"
    assert read(record(before=interim)) == ([TEXT], [])


def test_html_with_no_content_type_is_read(read):
    assert read(record(b"<html>tin", "A: b") + record(b"GIF89a", "A: b")) == (["tin"], [])


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_no_cut_in_a_record_goes_unnoticed(read, pack):
    first, second = pack(record()), pack(record(b"<p>tin"))
    for size in range(1, len(second) - 4):
        with pytest.raises(DataError):
            read(first + second[:size])


def test_a_wrong_length_is_refused(read):
    with pytest.raises(DataError, match="longer than its Content-Length"):
        read(record().replace(b"<p>", b"<p>more words "))


def test_a_wacz_is_read_from_a_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "site.wacz", "w", zipfile.ZIP_DEFLATED) as wacz:
        wacz.writestr("archive/b.warc", record(b"<p>zinc"))
        wacz.writestr("archive/a.warc.gz", gzip.compress(record(b"<p>tin")))
        wacz.writestr("pages/pages.jsonl", "{}")
    records = orepipe("dom2trees", tmp_path, "--to", "docs").records
    assert [each["text"] for each in records] == ["tin", "zinc"]


def test_every_command_reports_records_without_a_whole_page(tmp_path):
    (archive := tmp_path / "crawl.warc").write_bytes(
        record(brotli.compress(b"<h1>Tin</h1>"), HTML, "Content-Encoding: br")
        + record(b"", kind="revisit", url="http://mine.test/again")
        + record(b"<h1>Zi", more="WARC-Truncated: time\r\n", url="http://mine.test/slow")
    )
    examples, wrapper = tmp_path / "examples.jsonl", tmp_path / "wrapper.json"
    examples.write_bytes(jsonl([{"id": "http://mine.test/", "fields": {"ore": ["Tin"]}}]))
    outcomes = [
        orepipe("wrapper-learn", archive, "--examples", examples, "-o", wrapper),
        orepipe("wrapper-apply", archive, "--wrapper", wrapper),
        orepipe("dom2trees", archive, "--text"),
    ]
    for outcome in outcomes:
        assert "mine.test/again" in outcome.stderr and "mine.test/slow" in outcome.stderr
    for outcome in outcomes[1:]:
        assert len(outcome.records) == 1 and "Tin" in outcome.text
