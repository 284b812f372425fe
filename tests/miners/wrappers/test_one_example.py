"""What one example cannot show: a missing value, a constant that agreed, and a list's groups."""

import json

import pytest

from orepipe.formats.wrappers.page_input import html_page, html_tree
from orepipe.miners.wrappers import Extractor, selectors
from tests.miners.wrappers.sites import fields, learned, page, records

STAGE = "Walk on along the river until you come to the {}, and rest there.".format


def tour(name, guide, price, groups, cards=()):
    stated = json.dumps({"@type": "Tour", "leader": {"name": guide}})
    stages = "".join(
        f"<div class=part>{heading and f'<h4>{heading}</h4>'}<ol>"
        + "".join(f"<li class=stage>{STAGE(each)}</li>" for each in stops)
        + "</ol></div>"
        for heading, stops in groups.items()
    )
    related = "".join(
        f"<div class=card><a href=/t>Other walk</a><span class=price>{each}</span></div>"
        for each in cards
    )
    return "<meta property=og:site_name content='Hill Club'>" + page(
        f"<script type=application/ld+json>{stated}</script><article class=tour><h1>{name}</h1>"
        f"<div class=offer>{price and f'<span class=price>{price}</span>'}</div>"
        f"<section class=route><h3>Route</h3>{stages}</section></article>"
        f"<div class=related>{related}</div>"
    )


def taught(cards=()):
    stops = ["ford", "barn", "oak"]
    wanted = {"name": "Ash Vale", "guide": "Hill Club", "price": "$12.00"}
    example = tour(*wanted.values(), {"": stops}, cards)
    return learned((example, wanted | {"stages": [*map(STAGE, stops)]}))


@pytest.mark.parametrize("on_example", [(), ("$3.00", "$4.50")])
@pytest.mark.parametrize("cards", [("$7.00",), ("$7.00", "$8.25", "$9.00")])
def test_a_missing_value_is_not_taken_from_related_cards(on_example, cards):
    extractor = taught(on_example)
    for price in ("", "$20.00"):
        found = fields(extractor, tour("Elm Ridge", "Bo", price, {"": ["mill", "inn"]}, cards))
        assert found["price"] == [price] * bool(price)


def test_a_place_that_kept_the_examples_value_gives_way_to_one_that_changed():
    found = fields(taught(), tour("Elm Ridge", "Ann Lee", "$9.00", {"": ["mill", "inn"]}))
    assert found["guide"] == ["Ann Lee"]


def test_the_subheadings_of_a_running_text_are_kept():
    groups = {"Morning": ["mill", "well"], "Evening:": ["inn"]}
    found = fields(taught(), tour("Elm Ridge", "Bo", "$9.00", groups))
    assert found["stages"] == ["Morning", STAGE("mill"), STAGE("well"), "Evening:", STAGE("inn")]


def test_a_label_amid_a_list_in_json_is_no_value():
    def kit(*parts):
        return page(f"<script>kit = {json.dumps({'parts': parts})}</script><h1>Kit</h1>")

    extractor = learned((kit("rope", "pegs"), {"parts": ["rope", "pegs"]}))
    assert fields(extractor, kit("tarp", "Extras:", "lamp")) == {"parts": ["tarp", "lamp"]}


@pytest.mark.parametrize("tag", ["del", "s"])
def test_a_price_that_is_struck_out_loses(tag):
    def offer(name, price):
        return f"<li><h2>{name}</h2><p class=price>{price}</p></li>"

    plain, sale = "<b>$5.00</b>", f"<{tag}><b>$9.00</b></{tag}> <ins><b>$7.00</b></ins>"
    wanted = [{"name": [name], "price": ["$5.00"]} for name in ("Mug", "Pan")]
    items = offer("Mug", plain) + offer("Pan", plain)
    extractor = learned((page(f"<ul>{items}</ul>"), wanted))
    found = records(extractor, page(f"<ul>{items}{offer('Axe', sale)}</ul>"))
    assert found == [*wanted, {"name": ["Axe"], "price": ["$7.00"]}]
    extractor = learned((page(offer("Mug", plain)), wanted[0]))
    assert fields(extractor, page(offer("Axe", sale)))["price"] == ["$7.00"]


def test_an_item_with_one_more_class_is_an_item():
    kinds = {"Ash": "tree", "Elm": "tree", "Fern": "herb", "Reed": "herb", "Sage": "herb"}
    entries = "".join(
        f"<dt{' class=rare' * (name == 'Reed')}><a class={kind}>{name}</a></dt><dd>On {name}.</dd>"
        for name, kind in kinds.items()
    )
    wanted = [{"name": [name], "note": [f"On {name}."]} for name in kinds]
    markup = page(f"<dl>{entries}</dl>")
    assert records(learned((markup, wanted[:2])), markup) == wanted


@pytest.mark.parametrize(
    "former", ["class='price price--old'", "class=price style='text-decoration: line-through'"]
)
def test_a_price_that_is_styled_as_former_loses(former):
    def offer(old, new):
        return page(f"<h1>Mug</h1><p>{old and f'<b {former}>{old}</b>'} <b class=price>{new}</b>")

    extractor = learned((offer("", "$5.00"), {"price": "$5.00"}))
    sale = html_page(offer("$9.00", "$7.00"), attributes=extractor.attributes)
    assert extractor.extract(sale).records[0].fields == {"price": ["$7.00"]}
    extractor = learned((offer("$6.00", "$5.00"), {"list price": "$6.00"}))
    assert fields(extractor, offer("$9.00", "$7.00")) == {"list price": ["$9.00"]}


def test_the_heading_of_an_error_page_is_no_sure_name():
    extractor = Extractor(taught().wrapper, explain=True)
    (record,) = extractor.extract(html_page(page("<article class=tour><h1>Not found</h1>"))).records
    assert record.confidence < 0.25 and record.explain["name"]["score"] < 0.9


def test_no_selector_holds_a_value_of_the_example():
    markup = page("<ul><li><b>Maker</b>: High Col</li><li><b>Weight</b>: 85 g</li></ul>")
    wrapper = learned((markup, {"maker": "High Col", "weight": "85 g"})).wrapper
    for each in selectors(wrapper, [html_tree(markup)], [markup]):
        assert each.agrees == 1 and "High Col" not in str(each)


def test_a_hyphen_that_the_example_has_is_not_matched_by_a_space():
    def manual(name, purpose):
        return page(f"<h1>Manual</h1><p>kit-{name} - {purpose}</p><pre><em>kit {name}</em></pre>")

    extractor = learned((manual("add", "Add files"), {"name": "kit-add", "purpose": "Add files"}))
    found = fields(extractor, manual("ls-tree", "List a tree-like thing"))
    assert found == {"name": ["kit-ls-tree"], "purpose": ["List a tree-like thing"]}


def test_a_text_that_is_the_name_of_the_field_is_its_label():
    def entry(*sections):
        return page("".join(f"<div><h2>{h}</h2><p>{text}</p></div>" for h, text in sections))

    extractor = learned((entry(("Habitat", "Woods"), ("Diet", "Nuts")), {"diet": "Nuts"}))
    sections = ("Habitat", "Lakes"), ("Voice", "Loud"), ("Diet", "Fish")
    assert fields(extractor, entry(*sections)) == {"diet": ["Fish"]}
    assert fields(extractor, entry(*sections[:2])) == {"diet": []}


@pytest.mark.parametrize("given", [1, 2, 3])
def test_several_terms_in_a_row_share_their_definition(given):
    terms = [["-n", "--dry"], ["-v", "--verbose"], ["--sparse"], ["-a", "--all", "--every"], ["-q"]]
    wanted = [{"flags": each, "help": [f"Does thing {n}."]} for n, each in enumerate(terms)]
    entries = "".join(
        "".join(f"<dt>{flag}</dt>\n" for flag in each["flags"])
        + f"<dd><p>{each['help'][0]}</p></dd>"
        for each in wanted
    )
    markup = page(f"<dl>{entries}</dl>")
    assert records(learned((markup, wanted[:given])), markup) == wanted


def test_a_text_that_comes_and_goes_with_an_optional_value_is_required():
    link = "<a class=link><code class=table>{}</code></a>".format
    rows = [("id", "", "Key"), ("owner", "users", "Who"), ("kind", "kinds", "What")]
    rows += [("size", "", f"See {link('blocks')}"), ("home", "sites", f"As in {link('maps')}")]
    markup = "".join(
        f"<li><p><b>{name}</b>{to and f' (references {link(to)})'}</p><p>{note}</p></li>"
        for name, to, note in rows
    )
    wanted = [{"name": [name], "to": [to] * bool(to)} for name, to, _ in rows]
    markup = page(f"<ul>{markup}</ul>")
    assert records(learned((markup, wanted[:3])), markup) == wanted


def test_an_example_typed_without_capitals_is_not_taken_for_a_keyword():
    def tool(name, keyword):
        return page(f"<h1 class=name>{name}</h1><p>Take a <b>{keyword}</b> with you.</p>")

    extractor = learned((tool("Rock Hammer", "rock hammer"), {"name": "rock hammer"}))
    assert fields(extractor, tool("Gold Pan", "sieve")) == {"name": ["Gold Pan"]}


def test_a_class_that_spells_the_value_is_no_part_of_the_template():
    link = "<p><a class=author-{0} id={0} href={0}.html>{1}</a></p>".format
    ann = link("annlee", "Ann Lee")
    example = page(f"<h1>Ash</h1>{ann}<p><a href=more.html>More books</a></p>")
    extractor = learned((example, {"by": "Ann Lee"}))
    assert fields(extractor, page(f"<h1>Elm</h1>{link('boek', 'Bo Ek')}{ann}")) == {"by": ["Bo Ek"]}


def test_two_fields_with_one_value_take_a_place_each():
    body = "<h1>Ash</h1><p><span class=a>{}</span></p><div><b class=b>{}</b></div>".format
    extractor = learned((page(body(12, 12)), {"a": "12", "b": "12"}))
    assert fields(extractor, page(body(3, 4))) == {"a": ["3"], "b": ["4"]}


def test_one_of_several_like_lines_is_known_by_its_position():
    def lines(text):
        return page(f"<p class=a>{'<br>'.join(text.split())}</p>")

    extractor = learned((lines("aa bb cc dd ee ff gg"), {"fourth": "dd"}))
    assert fields(extractor, lines("mm nn oo pp qq rr ss")) == {"fourth": ["pp"]}


@pytest.mark.parametrize("examples", [1, 2])
def test_a_first_paragraph_is_known_by_its_place_alone(examples):
    def command(name, note, summary):
        above = f"<div class=note><p>{note}</p></div>" * bool(note)
        rest = "<div class=note><p>New in 3.20.</p></div><p>Add it to the list of files.</p>"
        return page(f"<section><h1>{name}</h1>{above}<p>{summary}</p>{rest * (not note)}<p>End.")

    shown = [
        ("define", "New in 3.12.", "Add definitions to the compilation of files."),
        ("flag", "New in 3.14.", "Add options to the compilation of files."),
    ]
    extractor = learned(*((command(*each), {"summary": each[2]}) for each in shown[:examples]))
    found = fields(extractor, command("find", "", "Find 2 or more files, as <code>ls</code> does"))
    assert found == {"summary": ["Find 2 or more files, as ls does"]}


def test_a_value_under_its_label_may_stand_in_another_container():
    def manual(name, related):
        form = "<h1>{}</h1><h2>Usage</h2><div class=text><p>{}</div><h2>See also</h2><div>{}</div>"
        return page(form.format(name, f"Run {name}", related))

    def example(name, other):
        related = f"<div class=paragraph><p><a href={other}.html>{other}</a></div>"
        return manual(name, related), {"see also": other}

    extractor = learned(example("ash", "elm"), example("oak", "yew"))
    listed = "<div class=terms><dl><dt><a href=fir.html>fir</a></dl></div>"
    found = fields(extractor, manual("box", listed) + "<div class=paragraph>Printed in May</div>")
    assert found == {"see also": ["fir"]}
