"""Other text must not be read in a value's place, and a value must not be lost for its looks."""

import pytest

from orepipe.formats.wrappers.page_input import html_page
from orepipe.miners.wrappers import Extractor
from tests.miners.wrappers.sites import WORDS, fields, learned, page, records

STEP = "Fold the {} over the pole, and tie it down at both of its ends.".format


def comments(*authors):
    return "<h3>Comments</h3><ol class=comments>" + "".join(
        f"<li class=comment><div class=meta><b class=who>{name}</b> says<p>{name[::-1]}</p>"
        "<a href=#r>Reply</a></div></li>"
        for name in authors
    )


def test_a_missing_value_is_not_taken_from_a_crowd_that_held_it_once():
    def post(author, *others):
        stated = author and f"<meta name=author content='{author}'>"
        return stated + page("<h1>Knots</h1>" + comments(*others))

    example = post("Ann Lee", "Bo Ray", "Cy Orr", "Ann Lee", "Di Fox", "Ann Lee")
    extractor = learned((example, {"title": "Knots", "author": "Ann Lee"}))
    others = "Ed Gil", "Flo Hay", "Gus Ivy", "Hal Joy"
    assert fields(extractor, post("Kim Low", *others))["author"] == ["Kim Low"]
    assert fields(extractor, post("", *others))["author"] == []


def guide(*groups):
    parts = (
        f"<h4>{heading}</h4><ol>" + "".join(f"<li>{each}</li>" for each in steps) + "</ol>"
        for heading, steps in groups
    )
    return page(f"<h1>Tents</h1><div class=steps>{''.join(parts)}</div>")


def test_the_headings_of_a_list_with_empty_items_are_no_values():
    steps = [*map(STEP, WORDS[:4])]
    wanted = {"title": "Tents", "steps": ["Roof", *steps[:2], "Door", *steps[2:]]}
    extractor = learned((guide(("Roof", steps[:2]), ("Door", steps[2:])), wanted))
    assert fields(extractor, guide(("Wall", ["", ""]), ("Floor", [""])))["steps"] == []
    assert fields(extractor, guide(("Wall", ["", steps[0]])))["steps"] == ["Wall", steps[0]]


def test_a_remark_after_the_last_sentence_is_left_out_as_in_the_example():
    def made(steps, remark):
        return guide(("", [*steps[:-1], f"{steps[-1]} <b>{remark}</b>"]))

    steps = [*map(STEP, WORDS[:4])]
    extractor = learned((made(steps, "Sleeps 4"), {"steps": steps}))
    shown = [STEP("<i>tarp</i>"), STEP("net, or the sheet")]
    found = fields(extractor, made(shown, "Sleeps 2"))
    assert found == {"steps": [STEP("tarp"), STEP("net, or the sheet")]}


def test_links_are_read_by_their_text_where_their_titles_said_the_same():
    def related(**titles):
        links = (
            f"<a class=xref href=/{name} title='{title}'><span class=name>{name}</span></a>"
            for name, title in titles.items()
        )
        return page(f"<h1>Tents</h1><h2>See also</h2><span class=list>{', '.join(links)}</span>")

    example = related(Pegs="Pegs", Poles="Poles", Ropes="Ropes")
    extractor = learned((example, {"see also": ["Pegs", "Poles", "Ropes"]}))
    found = fields(extractor, related(Mats="Mats", Lamps="Chapter 5. Light"))
    assert found == {"see also": ["Mats", "Lamps"]}


@pytest.mark.parametrize(
    "shown, read",
    [
        ("Pegs hold in sand, too.", "Pegs hold in sand, too."),
        ("<a><code><span>PEG</span></code></a> is set by default.", "PEG is set by default."),
    ],
)
def test_a_sentence_need_not_have_the_examples_punctuation(shown, read):
    def rule(summary):
        more = f"<p>It has {len(summary)} signs.</p><p>Ask us, if in doubt.</p>"
        return page(f"<section><h1>Rule {len(summary)}</h1><p>{summary}</p>{more}</section>")

    example = "Forbid pitch_on_slope in storms."
    assert fields(learned((rule(example), {"summary": example})), rule(shown)) == {
        "summary": [read]
    }


def test_an_item_keeps_its_link_where_the_next_cell_is_empty():
    wanted = [
        {"name": [f"_{name}_"], "link": [f"lib/{name}"], "note": [f"On {name}"]}
        for name in WORDS[:3]
    ]
    wanted.append({"name": ["old.kit"], "link": ["more/kit"], "note": []})
    rows = "".join(
        f"<tr><td></td><td><a href={each['link'][0]}><tt class=ref>{each['name'][0]}</tt></a>"
        f"<td><em>{''.join(each['note'])}</em></td></tr>"
        for each in wanted
    )
    first, last = rows.rsplit("<tr>", 1)
    extractor = learned((page(f"<table>{first}</table>"), wanted[:3]))
    assert records(extractor, page(f"<table>{first}<tr>{last}</table>")) == wanted


def test_a_runner_up_has_a_value():
    def post(author):
        return f"<meta name=author content='{author}'>" + page("<input name=author>")

    wrapper = learned((post("Ann Lee"), {"author": "Ann Lee"})).wrapper
    (record,) = Extractor(wrapper, explain=True).extract(html_page(post("Bo Ray"))).records
    assert record.fields == {"author": ["Bo Ray"]}
    assert record.explain["author"]["runner_up"] is None


@pytest.mark.parametrize("header", ["", "<tr><th>Word<th>Ours<th>New<th>Old"])
def test_a_table_is_read_by_its_columns_where_cells_are_equal_or_alike(header):
    rows = [
        ("A", "", "non-key", "non-key"),
        ("ABORT", "non-key", "", ""),
        ("ABS", "", "key", "key"),
        ("ASC", "key", "non-key", "key"),
        ("AT", "non-key", "key", ""),
        ("BY", "", "", "non-key"),
    ]
    names = "word", "first", "second", "third"
    wanted = [{n: [e] * bool(e) for n, e in zip(names, row, strict=True)} for row in rows]
    markup = page(f"<table>{header}" + "".join("<tr><td>" + "<td>".join(row) for row in rows))
    assert records(learned((markup, wanted[:3])), markup) == wanted


def test_an_item_may_have_more_terms_than_any_example():
    def options(counts):
        wanted = [
            {"option": [f"--{WORDS[at]}{n}" for n in range(count)], "help": [f"Does {WORDS[at]}"]}
            for at, count in enumerate(counts)
        ]
        terms = ("".join(f"<dt>{each}</dt>" for each in own["option"]) for own in wanted)
        items = (f"{t}<dd>{own['help'][0]}</dd>" for t, own in zip(terms, wanted, strict=True))
        return page(f"<dl>{''.join(items)}</dl>"), wanted

    markup, wanted = options([1, 7, 2])
    assert records(learned(options([1, 2, 2, 1])), markup) == wanted


@pytest.mark.parametrize(
    "form, shown, read",
    [
        ("{} in stock", "Back in 3 weeks", []),
        ("{} in stock", "Only 2 in stock!", ["2"]),
        ("{} in stock", "40 in stock - order soon", ["40"]),
        ("Only {} left in stock", "Only 10 left in stock - order soon", ["10"]),
        ("Only {} left in stock", "Back in 3 weeks", []),
    ],
)
def test_a_number_needs_some_of_the_frame_that_it_was_cut_from(form, shown, read):
    def offer(name, stock):
        return page(f"<h1>{name}</h1><p class=stock>{stock}</p><p>On {name}</p>")

    given = {"Ash": "3", "Elm": "12", "Oak": "7"}
    examples = ((offer(k, form.format(n)), {"name": k, "left": n}) for k, n in given.items())
    assert fields(learned(*examples), offer("Yew", shown))["left"] == read


def test_a_cell_is_read_through_a_line_break():
    def table(since):
        return page(f"<table><tr><th>Since:<td>{since}<tr><th>Status:<td>Base</table>")

    extractor = learned((table("Version 2 and later"), {"since": "Version 2 and later"}))
    found = fields(extractor, table("Version 3 and later<br>Not on Sundays"))
    assert found == {"since": ["Version 3 and later Not on Sundays"]}
