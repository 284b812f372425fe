import pytest

from orepipe.formats.pages import dom
from orepipe.formats.pages.page_trees import record_line
from orepipe.formats.pages.reader import Page
from orepipe.formats.wrappers.page_input import html_page
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.visible_text import visible_text
from tests.support import orepipe


def tree(content, syntax="html", charset=None):
    return dom.parse(Page("a", content, "a", None, syntax, charset), texts=True, attrs=True).tree


def declared(name, text="<a>Ⅲ髙</a>"):
    return f'<?xml version="1.0" encoding="{name}"?>{text}'


@pytest.mark.parametrize(
    ("content", "syntax", "charset", "text"),
    [
        (b"<meta charset=utf-8>\x9bre", "html", "cp850", "øre"),
        ("<meta charset=koi8-r>øre".encode(), "html", "utf-8", "øre"),
        ("øre".encode("utf-8-sig"), "html", "cp1252", "øre"),
        ("<p>øre".encode("utf-32"), "html", "utf-32", "øre"),
        ("<p>광석".encode("iso2022_kr"), "html", "iso2022_kr", "광석"),
        (declared("shift_jis").encode("cp932"), "xml", None, "Ⅲ髙"),
        (declared("utf-8").encode("cp932"), "xml", "cp932", "Ⅲ髙"),
        (declared("latin1").encode(), "xml", "utf-8", "Ⅲ髙"),
        (declared("utf-16").encode("utf-16"), "xml", "cp1252", "Ⅲ髙"),
        (declared("utf-16").encode("utf-16-be"), "xml", None, "Ⅲ髙"),
        (declared("utf-16").encode(), "xml", None, "Ⅲ髙"),
        (b"<a>\xad\xb7</a>", "xml", "euc_jp", "Ⅲ"),
        (declared("ISO-8859-1", "<a>€</a>").encode("cp1252"), "xml", None, "€"),
        (declared("cp850", "<a>øre</a>").encode("cp850"), "xml", None, "øre"),
        (declared("sjis").encode("cp932"), "xhtml", None, "Ⅲ髙"),
    ],
)
def test_encodings(content, syntax, charset, text):
    assert tree(content, syntax, charset).texts[-1] == text


@pytest.mark.parametrize("name", ["utf-8", "euc-jp", "no-such"])
def test_xml_in_another_encoding_than_it_declares_is_refused(name):
    with pytest.raises(DataError):
        tree(declared(name, "<a>ÿ</a>").encode("latin-1"), "xml")


def test_many_xml_attributes_keep_their_names_and_order():
    pairs = [(f"k{n * 7 % 50_000}", f"{n}&") for n in range(50_000)]
    markup = " ".join(f'{name}="{value}amp;"' for name, value in pairs)
    own = tree(f'<a xmlns:q="u" q:k="1" {markup}/>'.encode(), "xml").attrs[0]
    assert list(own.items()) == [("{u}k", "1"), *pairs]


def test_xhtml_is_read_as_xml_and_queried_with_css(tmp_path):
    (page := tmp_path / "a.xhtml").write_text(
        '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "x.dtd" [<!ENTITY ore "tin">]>'
        '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><style/></head><body>'
        '<p xml:lang="fr"><b hidden=""/>'
        "&ore;<br/>&eacute;&amp;<![CDATA[<i>&eacute;]]></p>no</body></html>"
    )
    (document,) = orepipe("dom2trees", page, "--select", "body > p", "--to", "docs").records
    assert document["text"] == "tin\né&<i>&eacute;"
    assert {"xml:lang": "fr"} in tree(page.read_bytes(), "xhtml").attrs


def test_html_that_is_named_xhtml_is_still_read():
    assert visible_text(tree(b"<p>tin<br>zinc", "xhtml")) == "tin\nzinc"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("a<b style='color:red; Visibility : HIDDEN'>x<i>y</i></b>c", "a c"),
        (
            "<div style=visibility:collapse>x<p style=visibility:visible>a<b>b</b></p>y</div>c",
            "ab\n\nc",
        ),
        ("<p style=visibility:hidden><b style=visibility:inherit>x", ""),
        ("<p style=display:none><b style=visibility:visible>x", ""),
        ("<p style='backface-visibility:hidden; --display:none'>a", "a"),
        ("<p style='display:none;display:block;/*;visibility:hidden*/'>a", "a"),
        ("<p style='display:none!important;display:block'>x", ""),
    ],
)
def test_hidden_text_is_left_out(markup, text):
    assert visible_text(tree(markup)) == text


def test_a_huge_page_is_spelt_like_a_small_one():
    record = {"texts": [None, "".join(map(chr, range(0x2100))) + "😀"], "marks": {"a": -1}}
    page = Page("a", "", "a")
    assert record_line(record, page, 10**6) == record_line(record, page, 1)


def test_the_arguments_of_html_page_are_checked():
    with pytest.raises(Exception, match=r"markup.*text or bytes"):
        html_page(None)
    assert html_page("<p class=ore>", attributes={"class"}).attribute(3, "class") == "ore"
