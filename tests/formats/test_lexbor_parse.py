import random
import resource
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from orepipe.formats.pages import lexbor_parse
from orepipe.formats.pages.lexbor_parse import MAX_DEPTH, parse_html
from orepipe.formats.wrappers.page_input import html_page, html_tree
from orepipe.miners.core.errors import DataError
from tests.formats.test_lexbor_walk import PIECES
from tests.support import orepipe

MORE_PIECES = (
    "\r\n|\r|&notit;|&not|&#x4|<p>|<li>|"
    "<select>|<option>|<title>|</title>|<a b b=1 c='2' b c=\"3\">|"
    "<i q=1 q/>|<svg a=1 A=2>|<a href='?a&copy=1&amp\r\n'>|"
    "<!--|-->|<script><!--<script>|</script>|<|"
    "<frameset>|<noscript>|<math>|<body x=1 x=2>|<plaintext>"
).split("|")


def test_chunks_give_the_tree_of_the_whole():
    rng = random.Random(0)
    for _ in range(3000):
        doctype = rng.choice(
            ["", "<!DOCTYPE html>", '<!doctype html PUBLIC "-//IETF//DTD HTML//">']
        )
        markup = (
            doctype + "".join(rng.choices(PIECES + MORE_PIECES, k=rng.randrange(30)))
        ).encode()
        whole = LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
        assert parse_html(markup, rng.randrange(1, 40)).html == whole.html, markup


@pytest.mark.parametrize(
    ("start", "piece", "label", "count"),
    [
        ("<svg>", "<rect/>", "rect", 30_000),
        ("<ol>", "<li><span>x</li>", "span", 30_000),
        ("<script>", "<i>x<\\/i>", "script", 1),
        ("<!--", "<div>", "div", 0),
        ("", "<p>x", "p", 30_000),
    ],
)
def test_a_flat_page_is_not_deep(start, piece, label, count):
    assert html_tree(start + piece * 30_000).labels.count(label) == count


def test_the_limit_on_depth_is_exact():
    assert len(html_page("<span>" * (MAX_DEPTH - 2) + "x")) == MAX_DEPTH + 2
    with pytest.raises(DataError, match="deeper than the limit"):
        html_page("<span>" * (MAX_DEPTH - 1) + "</span>" * 9)


BLOW_UPS = {
    "text between rows": ("<table>" + "<tr><td>1</td></tr>&emsp;" * 90_000, "tree outgrows"),
    "unclosed tags": ("".join(f"<p><b id={n}>x</p>" for n in range(5000)), "tree outgrows"),
    "huge copies": (f"<p><a href={'x' * 200_000}>" + "<p>y" * 9000, "tree outgrows"),
    "large copies": (f"<p><a href={'x' * 9000}>" + "<p>y" * 2000, "attributes outgrow"),
    "copied names": (f"<p><a {'x' * 90_000}>" + "<p>y" * 9000, "attributes outgrow"),
    "implied nesting": ("<table><td>" * 70_000, "deeper than"),
}


@pytest.mark.parametrize("name", BLOW_UPS)
def test_a_page_that_blows_up_is_refused(name):
    markup, cause = BLOW_UPS[name]
    with pytest.raises(DataError, match=cause):
        html_page(markup)
    assert html_tree("<p>next").texts[-1] == "next"


@pytest.mark.parametrize(
    "markup",
    ["<span>" * 9000 + "</x>" * 500_000, "<p " + " ".join(map(str, range(300_000))) + ">"],
    ids=["end tags", "attributes"],
)
def test_a_page_that_stalls_the_parser_is_refused(monkeypatch, markup):
    monkeypatch.setattr(lexbor_parse, "BASE_SECONDS", 0.05)
    with pytest.raises(DataError, match="takes longer than the limit"):
        html_page(markup)


def test_selectolax_works_on_other_threads_meanwhile():
    def work(number):
        if number % 2:
            return len(LexborHTMLParser("<p>x" * 50_000).css("p"))
        with pytest.raises(DataError):
            html_page(BLOW_UPS["huge copies"][0])
        return 50_000

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(work, range(6))) == {50_000}


@pytest.mark.skipif(sys.platform != "linux", reason="others do not enforce the cap")
def test_a_memory_cap_gives_a_message():
    cap = 400 << 20
    done = orepipe(
        *("dom2trees", "--from", "html", "-j1"),
        stdin=b"<hr>" * 3_000_000,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
    )
    assert "out of memory" in done.stderr
