"""Records that share a value, stand side by side or nest, on generated pages."""

import random

import pytest

from orepipe.formats.wrappers.page_input import html_page
from orepipe.formats.wrappers.wrapper_file import dumps, loads
from orepipe.miners.core.errors import DataError
from orepipe.miners.wrappers import Extractor
from tests.miners.wrappers.sites import WORDS, fields, learned, page, records, words


def taught(*examples):
    """By way of the file, which must hold all that was learned."""
    return Extractor(loads(dumps(learned(*examples).wrapper)))


def entry(rng):
    return {"name": [words(rng, 2, 3)], "price": [f"${rng.randint(1, 900)}.50"]}


def groups(rng, sizes):
    names = rng.sample(WORDS, len(sizes))
    return {
        f"{name.title()}shire": [entry(rng) for _ in range(size)]
        for name, size in zip(names, sizes, strict=True)
    }


def flat(grouped):
    return [{"area": [area], **each} for area, entries in grouped.items() for each in entries]


def cells(each, form="<td>{}</td><td>{}</td>"):
    return form.format(*each["name"], *each["price"])


def rows(entries, form="<tr><td>{}</td><td>{}</td></tr>"):
    return "\n".join(cells(each, form) for each in entries)


def lines(entries):
    return rows(entries, "<li><b>{}</b> <i>{}</i></li>")


def spanning(form, later="<tr><td>{0}<td>{1}"):
    def group(area, entries):
        first = form.replace("CELL", f"rowspan={len(entries)}>{area}")
        return cells(entries[0], first) + rows(entries[1:], later)

    return group


TABLE = "<table><thead><tr><th>Area<th>Name<th>Price</thead>{}</table>"
GROUPED = {
    "first column": (TABLE, spanning("<tr><td CELL<td>{}<td>{}")),
    "middle column": ("<table>{}</table>", spanning("<tr><td>{}<td CELL<td>{}")),
    "last column": ("<table>{}</table>", spanning("<tr><td>{}<td>{}<td CELL")),
    "row header": (TABLE, spanning("<tr><th scope=rowgroup CELL<td>{}<td>{}")),
    "to the end of a tbody": (
        TABLE,
        lambda area, own: f"<tbody><tr><td rowspan=0>{area}{cells(own[0])}{rows(own[1:])}</tbody>",
    ),
    "blank cells": (
        TABLE,
        lambda area, own: f"<tr><td>{area}{cells(own[0])}" + rows(own[1:], "<tr><td><td>{}<td>{}"),
    ),
    "heading rows": (
        "<table>{}</table>",
        lambda area, own: f"<tr><th colspan=2>{area}</th></tr>{rows(own)}",
    ),
    "plain heading rows": (
        "<table>{}</table>",
        lambda area, own: f"<tr><td colspan=2>{area}</td></tr>{rows(own)}",
    ),
    "headings": (
        "<div class=all>{}</div>",
        lambda area, own: f"<h3>{area}</h3><ul>{lines(own)}</ul>",
    ),
    "sections": (
        "{}",
        lambda area, own: (
            f"<section><p><b>In {area} (local)</b></p><ol>{lines(own)}</ol></section>"
        ),
    ),
    "captions": (
        "{}",
        lambda area, own: f"<table class=t><caption>{area}</caption>{rows(own)}</table>",
    ),
    "in one list": (
        "<ul class=all>{}</ul>",
        lambda area, own: f"<li class=head>{area}</li>{lines(own)}",
    ),
    "definitions": (
        "<dl>{}</dl>",
        lambda area, own: f"<dt>{area}</dt>" + rows(own, "<dd><a>{}</a> <em>{}</em></dd>"),
    ),
    "below": (
        "{}",
        lambda area, own: f"<div class=box><ul>{lines(own)}</ul><small>{area}</small></div>",
    ),
    "attribute": ("{}", lambda area, own: f"<ul class=box data-area={area}>{lines(own)}</ul>"),
    "runs": (
        "<div class=all>{}</div>",
        lambda area, own: f"<h2>{area}</h2>" + rows(own, "<h4>{}</h4><p class=cost>{}</p>"),
    ),
}


def grouped_page(name, grouped):
    around, group = GROUPED[name]
    contents = "".join(f"<a href=#{area}>{area}</a> " for area in grouped)
    return page(
        f"<nav>{contents}</nav>" + around.format("".join(map(group, grouped, grouped.values())))
    )


@pytest.mark.parametrize("sizes", [(2, 3, 1, 2), (4, 1, 2), (1, 2, 3)], ids=str)
@pytest.mark.parametrize("name", GROUPED)
def test_records_share_their_groups_value(name, sizes):
    rng = random.Random(f"{name}{sizes}")
    first = groups(rng, sizes)
    extractor = taught((grouped_page(name, first), flat(first)[:3]))
    for grouped in (first, groups(rng, (1, 5, 1, 1, 3)), groups(rng, (2,))):
        assert records(extractor, grouped_page(name, grouped)) == flat(grouped)


def test_a_rowspan_that_no_example_showed():
    rng = random.Random(0)
    first, second = groups(rng, (1, 1, 1)), groups(rng, (3, 1, 2))
    plain = grouped_page("first column", first).replace(" rowspan=1", "")
    assert records(taught((plain, flat(first))), grouped_page("first column", second)) == flat(
        second
    )


def test_two_columns_with_spans_of_their_own():
    table = (
        "<table><tr><td rowspan=3>Wales<td rowspan=2>Coast<td>Tenby<tr><td>Barry"
        "<tr><td rowspan=2>Hills<td>Brecon<tr><td>Eire<td>Kells<tr><td>Man<td>Isle<td>Peel</table>"
    )
    wanted = "Wales Coast Tenby,Wales Coast Barry,Wales Hills Brecon,Eire Hills Kells,Man Isle Peel"
    items = [
        dict(zip("abc", map(str.split, row.split()), strict=True)) for row in wanted.split(",")
    ]
    assert records(taught((table, items[:2])), table) == items


@pytest.mark.parametrize("wants_second_row", [False, True])
def test_rows_that_a_cell_joins_into_one_item(wants_second_row):
    rng = random.Random(0)
    items = [
        entry(rng) | ({"note": [f"Lot {n} is sold"]} if wants_second_row else {}) for n in range(5)
    ]
    form = "<tr><td rowspan=2>{}<td>{}<td>new<tr><td colspan=2>Lot %d is sold"
    table = page("<table>" + "".join(cells(e, form % n) for n, e in enumerate(items)) + "</table>")
    assert records(taught((table, items[:2])), table) == items


def test_an_inner_heading_ends_with_its_outer_one():
    def listing(*parts):
        forms = {"1": "<h2>{}</h2>", "2": "<h3>{}</h3>", "-": "<p class=stop>{}</p>"}
        return page("".join(forms[part[0]].format(part[1:]) for part in parts))

    def stop(*values):
        return dict(zip(("land", "town", "stop"), map(str.split, values), strict=True))

    first = listing(
        "1Wales", "2Tenby", "-Quay", "-Mill", "2Barry", "-Dock", "1Eire", "2Cork", "-Fort"
    )
    given = [
        stop("Wales", "Tenby", "Quay"),
        stop("Wales", "Tenby", "Mill"),
        stop("Wales", "Barry", "Dock"),
    ]
    second = listing("-Depot", "1Man", "2Peel", "-Pier", "1Skye", "-Ferry", "2Uig", "-Inn")
    assert records(taught((first, given)), second) == [
        stop("", "", "Depot"),
        stop("Man", "Peel", "Pier"),
        stop("Skye", "", "Ferry"),
        stop("Skye", "Uig", "Inn"),
    ]


def test_a_section_without_a_heading_takes_no_other_sections():
    rng = random.Random(0)
    first, second = groups(rng, (2, 2)), groups(rng, (1, 2, 1))
    area = list(second)[1]
    markup = grouped_page("sections", second).replace(f"<b>In {area} (local)</b>", "")
    found = records(taught((grouped_page("sections", first), flat(first)[:3])), markup)
    assert found == [
        each | {"area": []} if each["area"] == [area] else each for each in flat(second)
    ]


def test_equal_values_of_their_own_are_not_shared():
    def priced(grouped):
        return {area: [each | {"price": ["$5"]} for each in own] for area, own in grouped.items()}

    rng = random.Random(0)
    first, second = priced(groups(rng, (2, 2))), groups(rng, (2, 3))
    extractor = taught((grouped_page("headings", first), flat(first)[:3]))
    assert records(extractor, grouped_page("headings", second)) == flat(second)


def test_spans_within_spans_are_refused_before_they_fill_the_memory():
    rng = random.Random(0)
    first = groups(rng, (2, 2))
    markup = grouped_page("first column", first)
    wide = "<table><tr>" + "<td rowspan=0 colspan=1000>x" * 6000 + "<tr></table>"
    with pytest.raises(DataError, match="more than 5,000,000"):
        taught((markup, flat(first))).extract(html_page(markup + wide))


def side_by_side(items, per_row, around, row, form, gap="", filler=""):
    blocks = [cells(each, form) for each in items]
    blocks += [filler] * (-len(blocks) % per_row) if filler else []
    texts = (
        row.format(gap.join(blocks[at : at + per_row])) for at in range(0, len(blocks), per_row)
    )
    return page(
        around.replace("HEAD", gap.join(["<th>Name<th>Price"] * per_row)).format("".join(texts))
    )


ROW, PAIR = "<tr>{}</tr>", "<td>{}</td><td>{}</td>"
HEADED = "<table><thead><tr>HEAD</thead>{}</table>"
BESIDE = {
    "header": (HEADED, ROW, PAIR),
    "no header": ("<table>{}</table>", ROW, PAIR),
    "blank cells at the end": (HEADED, ROW, PAIR, "", "<td><td>"),
    "a blank column between": (HEADED, ROW, PAIR, "<td></td>"),
    "a column that is not wanted": ("<table>{}</table>", ROW, "<td>no.</td>" + PAIR),
    "a leading column": ("<table>{}</table>", "<tr><th>Offers</th>{}</tr>", PAIR),
    "a grid": ("{}", "<div class=grid>{}</div>", "<span>{}</span><span>{}</span>"),
    "classes": ("<table>{}</table>", ROW, "<td class=n>{}</td><td class=p>{}</td>"),
    "cards": ("<table>{}</table>", ROW, "<td><b>{}</b><br><i>{}</i></td>"),
}


@pytest.mark.parametrize("per_row", [2, 3])
@pytest.mark.parametrize("name", BESIDE)
def test_records_stand_side_by_side(name, per_row):
    rng = random.Random(per_row)
    first, second = ([entry(rng) for _ in range(count)] for count in (8, 7))
    extractor = taught((side_by_side(first, per_row, *BESIDE[name]), first[:3]))
    for items in (first, second):
        assert records(extractor, side_by_side(items, per_row, *BESIDE[name])) == items


@pytest.mark.parametrize("given", [slice(1), slice(0, 6, 3)], ids=["one", "down a column"])
def test_a_header_that_repeats_shows_records_side_by_side(given):
    rng = random.Random(0)
    items = [entry(rng) for _ in range(9)]
    markup = side_by_side(items, 3, *BESIDE["header"])
    assert records(taught((markup, items[given])), markup) == items


def test_records_side_by_side_share_their_rows_first_cell():
    grouped = groups(random.Random(0), (2, 2, 2))
    table = "".join(f"<tr><td>{area}</td>{rows(own, PAIR)}" for area, own in grouped.items())
    markup = page(f"<table>{table}</table>")
    assert records(taught((markup, flat(grouped)[:3])), markup) == flat(grouped)


@pytest.mark.parametrize("labels", [("", ""), ("<th>Name", "<th>Price"), ("<td>Name", "<td>Price")])
def test_each_column_is_a_record(labels):
    def table(items):
        names, prices = ("".join(f"<td>{each[n][0]}" for each in items) for n in ("name", "price"))
        return page(f"<table><tr>{labels[0]}{names}<tr>{labels[1]}{prices}</table>")

    rng = random.Random(0)
    first, second = ([entry(rng) for _ in range(count)] for count in (3, 5))
    assert records(taught((table(first), first[:2])), table(second)) == second


def thread(rng, sizes):
    def reply():
        return {"by": [rng.choice(WORDS)], "says": [words(rng, 4, 6) + "."]}

    return [
        {"title": [words(rng, 2, 3) + "?"], "replies": [reply() for _ in range(n)]} for n in sizes
    ]


NESTED = {
    "classes": (
        "<div class=post><h3>{}</h3><ul>{}</ul></div>",
        "<li class=re><a>{}</a> <q>{}</q></li>",
    ),
    "bare": ("<article><h3>{}</h3>{}</article>", "<div><b>{}</b><p>{}</p></div>"),
    "tables": ("<div class=post><h3>{}</h3><table>{}</table></div>", "<tr><td>{}<td>{}"),
    "runs": ("<h3>{}</h3><dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
}


def nested_page(name, posts):
    outer, inner = NESTED[name]

    def post(each):
        replies = (inner.format(*one["by"], *one["says"]) for one in each["replies"])
        return outer.format(*each["title"], "".join(replies))

    return page("".join(map(post, posts)))


@pytest.mark.parametrize("sizes", [(3, 2, 1), (1, 2, 2), (2, 0, 1)], ids=str)
@pytest.mark.parametrize("name", NESTED)
def test_items_hold_lists_of_objects(name, sizes):
    rng = random.Random(0)
    first, second = thread(rng, sizes), thread(rng, (1, 0, 5, 2))
    extractor = taught((nested_page(name, first), first[:2]))
    assert records(extractor, nested_page(name, second)) == second


@pytest.mark.parametrize("name", NESTED)
def test_a_page_holds_objects_within_objects(name):
    rng = random.Random(0)
    first, second = thread(rng, (2, 3, 1)), thread(rng, (1, 4))
    extractor = taught((nested_page(name, first), {"posts": first[:2]}))
    assert fields(extractor, nested_page(name, second)) == {"posts": second}


def test_a_field_is_one_object():
    form = "<h1>{}</h1><p>Sold by <a class=shop href={}>{}</a></p>".format
    given = {"name": "Mug", "seller": {"shop": "Acme", "link": "/s/1"}}
    extractor = taught((page(form("Mug", "/s/1", "Acme")), given))
    (record,) = extractor.extract(html_page(page(form("Pan", "/s/2", "Bolt")))).records
    assert record.fields == {"name": ["Pan"], "seller": [{"shop": ["Bolt"], "link": ["/s/2"]}]}
    assert extractor.flat(record) == {"name": "Pan", "seller": {"shop": "Bolt", "link": "/s/2"}}


TREES = [("Ash", "$1"), ("Elm", "$2"), ("Oak", "$3"), ("Yew", "$4")]


def _priced(rows):
    return [{"name": [name], "price": [price]} for name, price in rows]


def _offers(rows):
    item = "<li><h3><a href=/{0}>{0}</a></h3><p><i>from</i> <span class=p>{1}</span></p></li>"
    return f"<ul>{''.join(item.format(*row) for row in rows)}</ul>"


@pytest.mark.parametrize(
    ("shown", "body"),
    [
        (1, lambda rows: "<div><b>{}</b><u>{}</u></div>".format(*rows[0]) + _offers(rows)),
        (2, lambda rows: f"<div id=a>{_offers(rows[1::2])}</div><div id=b>{_offers(rows)}</div>"),
        (
            2,
            lambda rows: "".join(
                f"<div class=c><div class=r><b>{name}</b><i>{price}</i></div>"
                "<div class=r><b>Delivery</b><i>free</i></div></div>"
                for name, price in rows
            ),
        ),
    ],
    ids=["a featured copy", "a list of best sellers", "like rows within an item"],
)
def test_the_examples_records_are_placed_in_the_list_that_they_start(shown, body):
    extractor = learned((page(body(TREES)), _priced(TREES[:shown])))
    new = [("Fir", "$7"), ("Box", "$8")]
    assert records(extractor, page(body(new))) == _priced(new)


def test_a_column_is_known_by_its_header_when_another_is_inserted():
    def table(header, *rows):
        lines = ["<th>".join(["", *header.split()]), *("<td>".join(["", *e.split()]) for e in rows)]
        return page("<table><tr>" + "<tr>".join(lines) + "</table>")

    given = [{"name": "Ash", "won": "11"}, {"name": "Elm", "won": "33"}]
    extractor = learned((table("Name Won Lost", "Ash 11 22", "Elm 33 44", "Oak 55 66"), given))
    found = records(extractor, table("Name Played Won Lost", "Fir 9 7 2", "Box 8 5 3"))
    assert [each["won"] for each in found] == [["7"], ["5"]]


def test_an_item_whose_name_has_no_link_is_an_item_too():
    def row(number):
        name = f"<code class=name>mod{number}</code>"
        if number == 42:
            return f"<tr><td></td><td>{name}</td><td><em></em></td></tr>"
        link = f"<a href=lib/{number}>{name}</a>"
        return f"<tr><td></td><td>{link}</td><td><em>Does job {number}.</em></td></tr>"

    spacer = "<tr class=cap><td></td><td><strong>m</strong></td><td></td></tr>"
    markup = page(f"<table>{spacer}{''.join(map(row, range(100)))}</table>")
    given = [{"name": f"mod{n}", "link": f"lib/{n}", "job": f"Does job {n}."} for n in range(3)]
    found = records(learned((markup, given)), markup)
    assert len(found) == 100
    assert found[42] == {"name": ["mod42"], "link": [], "job": []}
