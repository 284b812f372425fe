import gzip

import pytest

from tests.cli.contract import Contract
from tests.support import SAMPLES, jsonl, orepipe

CONTRACT = Contract(
    options=["--text"],
    input=jsonl(
        {"id": page.name, "html": page.read_text()}
        for page in sorted((SAMPLES / "reviews").glob("*.html"))
    ),
)


def page(html, *options, **more):
    return orepipe("dom2trees", "--from", "html", *options, stdin=html, **more)


def outline(record):
    """`ul(li,li)`, with `@name` for a mark."""
    labels, parents = list(record["labels"]), record["parents"]
    for name, node in record.get("marks", {}).items():
        labels[node] += f"@{name}"
    for node in reversed(range(len(labels))):
        if children := [labels[child] for child, parent in enumerate(parents) if parent == node]:
            labels[node] += f"({','.join(children)})"
    return labels[0]


def outlines(outcome):
    return [outline(record) for record in outcome.records]


@pytest.mark.parametrize(
    ("html", "body"),
    [
        ("<table><tr><td>a</table>", "body(table(tbody(tr(td))))"),
        ("<li><b>a<li>b", "body(li(b),li(b))"),
        ("<html><body></body></html><p>late", "body(p)"),
        ("<p><!-- no --><script>x</script><style></style>", "body(p(script,style))"),
    ],
)
def test_builds_the_tree_that_a_browser_builds(html, body):
    assert outlines(page(html, "--select", "body")) == [body]


def test_a_long_list_of_options_is_read_as_written():
    html = "<select><button><selectedcontent></button>" + "<option selected>a" * 200_000
    (tree,) = orepipe("dom2trees", "--text", stdin=[{"html": html}]).records
    assert (
        tree["labels"][3:]
        == ["select", "button", "selectedcontent"] + ["option", "#text"] * 200_000
    )


def test_deep_nesting_is_read_whole_up_to_a_limit():
    (tree,) = page("<div>" * 10_000 + "<p>end", "--text").records
    assert tree["parents"][3:] == list(range(2, 10_004))
    assert tree["texts"][-1] == "end"
    assert "deeper than the limit" in page("<div>" * 1_000_000, status=1).stderr


@pytest.mark.parametrize(
    ("head", "codec", "text"),
    [
        ("<meta charset=Shift_JIS>", "cp932", "①髙"),
        ("<meta charset=EUC-JP>", "euc_jp", "日本語"),
        ("<title>題名</title><meta charset=shift_jis>", "cp932", "本文"),
        ("", "utf-8", "café 東京"),
        ("", "utf-16", "café 東京"),
    ],
)
def test_finds_the_encoding(head, codec, text):
    assert page(f"{head}<p>{text}".encode(codec), "--to", "docs").records[0]["text"] == text


def test_the_encoding_option_is_used():
    outcome = page("<p>Привет".encode("koi8-r"), "--to", "docs", "--encoding", "koi8_r")
    assert outcome.records[0]["text"] == "Привет"


def test_refuses_binary_data():
    assert "<stdin>:1: this is binary" in page(b"\x7fELF\x02\x01\0\0\0", status=1).stderr


def test_select_drop_and_label():
    html = "<ul class='b a'><li id=x>1<i>ad</i></ul><ul class=gone><li></ul><ul><li>2</ul>"
    outcome = page(html, "--select", "ul", "--drop", "i, .gone", "--label", "tag+id+class")
    assert outlines(outcome) == ["ul.a.b(li#x)", "ul(li)"]
    assert [record["id"] for record in outcome.records] == ["<stdin>#1", "<stdin>#2"]
    assert "nothing is left" in page(html, "--select", "table").stderr
    assert "not a CSS selector" in page(html, "--select", "//ul", status=1).stderr


def test_documents_hold_the_visible_text_in_blocks():
    html = "<title>t</title><h1>A <b>bo</b>ld</h1>x<br>y<script>z</script><p hidden>h</p><td>c"
    assert page(html, "--to", "docs").records == [{"id": "<stdin>", "text": "A bold\n\nx\nyc"}]


def test_marks_take_the_closest_combination():
    html = "<h1>Tea</h1><div><p><b>Tea</b> costs <i>$3</i></p></div><i>$9</i>"
    outcome = page(html, "--mark-text", "name=^Tea$", "--mark", "price=i", "--lca")
    assert outlines(outcome) == ["p(b(#text@name),i@price)"]


def test_a_page_that_lacks_a_mark_is_reported_and_left_out():
    pages = [{"id": "a", "html": "<h1>x"}, {"id": "b", "html": "<p>x"}]
    outcome = orepipe("dom2trees", "--mark", "title=h1", "--quiet", stdin=pages)
    assert [record["id"] for record in outcome.records] == ["a"]
    assert "<stdin>:2: page b: the mark title is missing" in outcome.stderr


def test_examples_find_parts_of_text_split_text_and_attributes(tmp_path):
    (tmp_path / "a.htm").write_text("<li>ISBN:  978<li><p>Game <b>Over</b></p><a href=/x></a>")
    examples = tmp_path / "examples.jsonl"
    fields = {"isbn": ["978"], "title": "Game\nOver", "link": ["/x"], "never": []}
    examples.write_bytes(jsonl([{"id": "a.htm", "fields": fields}]))
    outcome = orepipe("dom2trees", tmp_path, "--examples", examples, "--lca")
    assert outlines(outcome) == ["body(li(#text@isbn),li(p@title(b),a@link))"]

    examples.write_bytes(jsonl([{"id": "a.htm", "fields": {"title": ["Gane"]}}]))
    stderr = orepipe("dom2trees", tmp_path, "--examples", examples).stderr
    assert "'Gane' is not on the page; the nearest text is 'Game'" in stderr

    examples.write_bytes(jsonl([{"id": "b.htm", "fields": fields}]))
    stderr = orepipe("dom2trees", tmp_path, "--examples", examples, status=1).stderr
    assert "examples.jsonl:1: the example b.htm matches no page" in stderr


def test_examples_match_in_either_unicode_form(tmp_path):
    examples = tmp_path / "examples.jsonl"
    examples.write_bytes(jsonl([{"id": "a", "fields": {"name": ["Cafe\u0301"]}}]))
    pages = [{"id": "a", "html": "<p>Caf\u00e9"}]
    assert outlines(orepipe("dom2trees", "--examples", examples, "--lca", stdin=pages)) == [
        "#text@name"
    ]


def test_a_folder_yields_its_pages_in_order_under_the_path_as_given(tmp_path):
    (tmp_path / "site/sub").mkdir(parents=True)
    for name in ("b.HTM", "a.html", "sub/c.xml", "notes.txt", "truth.jsonl", "._a.html"):
        (tmp_path / "site" / name).write_text("<p/>")
    records = orepipe("dom2trees", "./site", cwd=tmp_path).records
    assert [each["id"] for each in records] == ["./site/a.html", "./site/b.HTM", "./site/sub/c.xml"]


def test_xml_is_queried_with_xpath():
    xml = "<feed xmlns='urn:a' xmlns:d='urn:d'><entry><d:t>x</d:t>tail<!--c--><n/></entry></feed>"
    marks = "--mark", "t=//d:t/text()", "--mark", "n=//entry/n"
    outcome = orepipe("dom2trees", "--from", "xml", "--text", "--lca", *marks, stdin=xml)
    assert outlines(outcome) == ["entry(t(#text@t),#text,n@n)"]
    assert (
        "<stdin>:2: " in orepipe("dom2trees", "--from", "xml", stdin="<a>\n</b>", status=1).stderr
    )


def test_xml_reads_no_external_entity_and_refuses_a_bomb(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("hunter2")
    external = f"<!DOCTYPE a [<!ENTITY e SYSTEM '{secret.as_uri()}'>]><a>&e;</a>"
    levels = "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(9))
    for xml in (external, f"<!DOCTYPE a [<!ENTITY e0 'laugh'>{levels}]><a>&e9;</a>"):
        outcome = orepipe("dom2trees", "--from", "xml", "--text", stdin=xml, status=1)
        assert "hunter2" not in outcome.text + outcome.stderr


def warc_response(url, status, headers, body):
    block = f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body
    head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def test_reads_the_pages_of_a_warc(tmp_path):
    japanese = "Content-Type: text/html; charset=euc-jp\r\nContent-Encoding: gzip"
    records = [
        warc_response("http://a.example/gone", "404 No", "Content-Type: text/html", b"<p>no"),
        warc_response("http://a.example/i.png", "200 OK", "Content-Type: image/png", b"\0"),
        warc_response(
            "http://a.example/", "200 OK", japanese, gzip.compress("<p>本".encode("euc_jp"))
        ),
        warc_response("http://a.example/2", "200 OK", "Content-Type: text/html", b"<p>second page"),
    ]
    archive = tmp_path / "crawl.warc.gz"
    archive.write_bytes(b"".join(map(gzip.compress, records)))
    assert orepipe("dom2trees", archive, "--to", "docs").records == [
        {"id": "http://a.example/", "text": "本"},
        {"id": "http://a.example/2", "text": "second page"},
    ]
    cut = orepipe("dom2trees", "--from", "warc", stdin=b"".join(records)[:-9], status=1)
    assert "record 4 is cut short" in cut.stderr
    assert len(cut.records) == 1
    cut = orepipe("dom2trees", "--from", "warc", stdin=records[0][:-6], status=1)
    assert "record 1 is cut short" in cut.stderr
    assert "not a WARC" in orepipe("dom2trees", "--from", "warc", "/dev/zero", status=1).stderr
    assert "not a WARC" in orepipe("dom2trees", "--from", "warc", stdin="<p>", status=1).stderr


def test_many_pages_come_out_in_order_from_several_processes():
    pages = [{"url": number, "html": "<p>" * (number % 7)} for number in range(2000)]
    records = orepipe("dom2trees", "-j", 3, "--id-key", "url", stdin=pages).records
    assert [(each["id"], len(each["labels"])) for each in records] == [
        (str(number), 3 + number % 7) for number in range(2000)
    ]


@pytest.mark.parametrize(
    ("name", "body", "labels"),
    [
        ("app.csproj", "<Project><Item/><Item/></Project>", ["Project", "Item", "Item"]),
        ("page.php", "<html><body><p/></body></html>", ["html", "head", "body", "p"]),
    ],
)
def test_a_file_with_an_unknown_extension_may_declare_itself_xml(tmp_path, name, body, labels):
    (tmp_path / name).write_text(f'<?xml version="1.0"?>\n{body}')
    assert orepipe("dom2trees", tmp_path / name).records[0]["labels"] == labels
