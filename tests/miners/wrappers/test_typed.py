import unicodedata

import pytest

from orepipe.formats.wrappers.page_input import html_page, html_tree
from orepipe.miners.wrappers import Example, Extractor, learn_wrapper
from orepipe.miners.wrappers.apply.typed import readings


@pytest.mark.parametrize(
    "text, values",
    [
        ("$1,150.00", [1150]), ("1.150,50 €", [1150.5]), ("10 800,00", [10800]), ("1'200", [1200]),
        ("1,23,456", [123456]), ("0,125", [0.125]), (".5", [0.5]), ("Rs.500", [500]), ("5m", [5]),
        ("−3 °C", [-3]), ("-$4.20", [-4.2]), ("$-4", [-4]), ("A-12", [12]), ("$1,150", [1150]),
        ("1,150", [1.15, 1150]), ("R$ 5,899", [5.899, 5899]), ("1.150 kg", [1.15, 1150]),
        ("10-12", []), ("1.2k", []), ("$5m", []), ("3 million", []), ("2½", []), ("1 1/2", []),
        ("($5.00)", [-5]), ("($5 extra)", []), ("free", []), ("1.2.3", []), ("9" * 5000, []),
        ("99¢", []),
    ],
    ids=lambda each: str(each)[:12],
)  # fmt: skip
def test_numbers(text, values):
    assert sorted({*readings(text, "number").values()}) == values


@pytest.mark.parametrize(
    "text, values",
    [
        ("2027-01-02", ["2027-01-02"]), ("2027/1/2", ["2027-01-02"]), ("13.1.2027", ["2027-01-13"]),
        ("2027-01-02T09:30:00Z", ["2027-01-02T09:30:00+00:00"]), ("Jan 2, 2027", ["2027-01-02"]),
        ("2. März 2027", ["2027-03-02"]), ("1/13/2027 2:30 pm", ["2027-01-13T14:30:00"]),
        ("2/1/2027", ["2027-01-02", "2027-02-01"]), ("31/12/26", ["2026-12-31", "2031-12-26"]),
        ("30/2/2027", []), ("2 days ago", []), ("2027", []), ("12 Jan 11", []),
        ("3–5 March 2026", []), ("March 3-5, 2026", []),
        ("2 Jan 2027 - 9:30", ["2027-01-02T09:30:00"]),
    ],
)  # fmt: skip
def test_dates(text, values):
    assert sorted({*readings(text, "date").values()}) == values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("June 2010", ["2010-06"]),
        ("Sep. 1999", ["1999-09"]),
        ("März 2026", ["2026-03"]),
        ("Summer 2010", []),
        ("Monday 2010", []),
        ("Copyright 2010", []),
    ],
)
def test_a_month_without_a_day(text, values):
    assert sorted({*readings(text, "date").values()}) == values


def flat(form, shown, given, text, **options):
    wrapper = learn_wrapper([Example(html_tree(form(shown)), {"x": given})], **options)
    extractor = Extractor(wrapper)
    page = html_page(form(text), "https://shop.example/a/", extractor.attributes)
    return extractor.flat(extractor.extract(page).records[0])["x"]


PRICE = "<h1>Mug</h1><p>Price: <b>{}</b></p>".format


@pytest.mark.parametrize(
    "shown, given, value", [("12,50", 12.5, 2300), ("12.50", 12.5, 2.3), ("1.150", 1150, 2300)]
)
def test_an_example_shows_the_decimal_mark(shown, given, value):
    assert flat(PRICE, shown, given, "2.300") == value


def test_a_number_that_leaves_the_notation_open_follows_the_others():
    markup = PRICE("1.299,95 €") + "<p>Reviews: <i>1.204</i></p>"
    example = Example(html_tree(markup), {"price": "1.299,95 €", "reviews": "1.204"})
    types = dict.fromkeys(example.fields, "number")
    extractor = Extractor(learn_wrapper([example], field_types=types))
    (record,) = extractor.extract(html_page(markup)).records
    assert extractor.flat(record) == {"price": 1299.95, "reviews": 1204}


def test_without_evidence_there_is_a_warning_and_no_value():
    with pytest.warns(UserWarning, match="several ways"):
        assert flat(PRICE, "12", 12, "2.300") is None


def test_a_url_is_made_absolute_by_the_pages_own_address():
    assert (
        flat(PRICE, "x/1", "x/1", "../y/2", field_types={"x": "url"}) == "https://shop.example/y/2"
    )


def test_every_currency_sign_makes_a_bracketed_amount_a_debt():
    signs = [sign for sign in map(chr, range(0x10000)) if unicodedata.category(sign) == "Sc"]
    assert {readings(f"({sign}5)", "number")["."] for sign in signs} == {-5}
