import pickle
import random

import pytest

from orepipe.formats.wrappers.page_input import html_tree
from orepipe.miners.core.errors import DataError
from orepipe.miners.wrappers import Extractor
from orepipe.miners.wrappers.model import Field, Markup, Rule, Template, Wrapper
from tests.miners.wrappers.sites import fields, filled, learned, page, product

LABELS = {"maker": "Maker", "price": "Price", "stock": "In stock"}


def labelled(around, row, empty=None):
    forms = {name: row.replace("LABEL", label) for name, label in LABELS.items()}
    if empty:
        forms |= {f"no_{name}": form.format("") for name, form in forms.items()}
    return around, forms


LAYOUTS = {
    "table": labelled("<table>{}</table>", "<tr><th>LABEL</th><td>{}</td></tr>"),
    "plain table": labelled("<table>{}</table>", "<tr><td>LABEL:</td><td>{}</td></tr>"),
    "empty cells": labelled("<table>{}</table>", "<tr><th>LABEL</th><td>{}</td></tr>", True),
    "definitions": labelled("<dl>{}</dl>", "<dt>LABEL</dt><dd>{}</dd>"),
    "empty definitions": labelled("<dl>{}</dl>", "<dt>LABEL</dt><dd>{}</dd>", True),
    "nested labels": labelled("<ul>{}</ul>", "<li><b>LABEL</b>: {}</li>"),
    "labels in the text": labelled("<div>{}</div>", "<p>LABEL: {}</p>"),
    "line breaks": labelled("<p>{}</p>", "<b>LABEL:</b> {}<br>"),
    "one text": labelled("<p>Details | {}Thank you</p>", "LABEL: {} | "),
    "classes": ("<div>{}</div>", {name: f"<span class={name}>{{}}</span>" for name in LABELS}),
    "attributes": ("{}", {name: f'<meta itemprop={name} content="{{}}">' for name in LABELS}),
}


def detail(name, values):
    around, forms = LAYOUTS[name]
    rows = filled(forms, {key: values[key] for key in LABELS})
    title = values["name"][0]
    return page(f"<h1>{title}</h1>{around.format(rows)}<p>Ships in a day</p>", f"{title} | Shop")


def site(name, seed=0, examples=3):
    rng = random.Random(seed)
    given = [product(rng) for _ in range(examples)]
    return learned(*((detail(name, each), each) for each in given)), rng


@pytest.mark.parametrize("examples", [1, 3])
@pytest.mark.parametrize("name", LAYOUTS)
def test_reads_what_is_there_and_nothing_for_what_is_not(name, examples):
    for seed in range(2):
        extractor, rng = site(name, seed, examples)
        for values in (product(rng, 0.3) for _ in range(15)):
            assert fields(extractor, detail(name, values)) == values


REDESIGNS = {
    "wrapped": lambda text: text.replace("<h1>", "<div><div><h1>").replace("</h1>", "</h1></div>"),
    "banner": lambda text: text.replace("<h1>", "<div><h2>Sale</h2><span>$1.00</span></div><h1>"),
    "new row": lambda text: (
        text.replace("<tr>", "<tr><th>Rank</th><td>7</td></tr><tr>")
        .replace("<dt>", "<dt>Rank</dt><dd>7</dd><dt>")
        .replace("<span class", "<span>New</span><span class")
    ),
    "renamed": lambda text: text.replace("class=", "class=x").replace('x"', '"x'),
}


@pytest.mark.parametrize("change", REDESIGNS)
@pytest.mark.parametrize("name", ["table", "definitions", "classes"])
def test_survives_a_redesign(name, change):
    extractor, rng = site(name)
    for values in (product(rng) for _ in range(5)):
        assert fields(extractor, REDESIGNS[change](detail(name, values))) == values


def test_a_node_inserted_between_a_label_and_its_value_is_passed_over():
    extractor, rng = site("definitions")
    values = product(rng)
    changed = detail("definitions", values).replace("<dd>", "<dd class=note>See below</dd><dd>")
    assert fields(extractor, changed) == values


def with_rule(rule):
    return Extractor(Wrapper(["value"], [Template([], [], fields={"value": Field([rule])})]))


def test_an_inserted_node_is_passed_over_though_neither_it_nor_the_value_passes_alone():
    rule = Rule("text", {"follows: price": 0.4, "tag 1: b": 0.3}, score=0.6, skips=True)
    assert fields(with_rule(rule), "<p>Price</p><i>New</i><b>7</b>") == {"value": ["7"]}


@pytest.mark.parametrize("tail", ["", "<!-- --> "])
def test_a_blank_twin_gives_no_value(tail):
    rule = Rule("text", {"tag 1: a": 1.0}, score=0.6, twins=True, markup=Markup("a", True))
    row = "".join(f"<a>{each}{tail}</a>" for each in ("red", " ", "big"))
    assert fields(with_rule(rule), f"<p>{row}</p>") == {"value": ["red", "big"]}


@pytest.mark.parametrize("attribute", ["data-role=sum", "#slot=sum", ".prop=sum", "=x=sum"])
def test_any_attribute_can_be_a_feature(attribute):
    extractor = with_rule(Rule("@title", {f"attribute 1: {attribute}": 1.0}, score=0.6))
    other = attribute.replace("sum", "tax")
    assert fields(extractor, f"<b {other} title=1></b><b {attribute} title=7>") == {"value": ["7"]}


def test_the_mined_pattern_holds_the_label():
    extractor, _ = site("table")
    (rule,) = extractor.wrapper.templates[0].fields["price"].first
    assert rule.pattern.labels[-5:] == ["tr", "th", '"price"', "td", "#text"]
    assert rule.clues["pattern"] > 0.1


def test_another_site_gets_nothing():
    extractor, _ = site("table")
    other = "<h1>Weather</h1><table><tr><th>Wind</th><td>12</td></tr></table>"
    (record,) = extractor.extract(html_tree(other)).records
    assert not any(record.fields.values())
    assert record.confidence < 0.2


def test_one_wrapper_for_several_templates_and_many_examples():
    rng = random.Random(1)
    names = ["table"] * 30 + ["classes", "attributes"] + ["labels in the text"] * 8
    given = [(name, product(rng)) for name in names]
    extractor = learned(*((detail(name, values), values) for name, values in given))
    for name in sorted(set(names)):
        values = product(rng)
        assert fields(extractor, detail(name, values)) == values


def test_a_template_has_only_its_own_fields_and_full_confidence():
    def job(title):
        menu = "".join(f"<a class=nav-{each}>{each}</a>" for each in ("Jobs", "Firms", "Pay", "CV"))
        return f"<nav>{menu}</nav><article><h1>{title}</h1><b>Price:</b> $1.00</article>"

    rng = random.Random(2)
    products = [(detail("table", each), each) for each in (product(rng), product(rng))]
    extractor = learned(*products, *((job(each), {"job": each}) for each in ("Cook", "Clerk")))
    (record,) = extractor.extract(html_tree(job("Baker"))).records
    assert record.fields == {"name": [], "maker": [], "price": [], "stock": [], "job": ["Baker"]}
    assert record.confidence > 0.9


def test_a_value_three_times_on_the_page_and_wanted_for_two_fields():
    def book(title, other):
        return page(
            f"<p>Also: <a>{other}</a></p><h1>{title}</h1><p>About <i>{title}</i></p>", title
        )

    titles = ["Red Moon", "Far Shore"]
    extractor = learned(*((book(each, each), {"a": each, "b": each}) for each in titles))
    assert fields(extractor, book("Old Road", "Red Moon")) == {"a": ["Old Road"], "b": ["Old Road"]}


@pytest.mark.parametrize(
    "form, separator",
    [("<a href=/t>{}</a>", ", "), ("<span class=tag>{}</span>", ""), ("{}", ", "), ("{}", "<br>")],
)
def test_several_values(form, separator):
    def tagged(tags):
        row = separator.join(map(form.format, tags))
        return page(
            f"<h1>Box</h1><p><b>Tags:</b> {row}</p><p><b>Seller:</b> <a href=/s>Ann</a></p>"
        )

    given = [["red", "big"], ["old"], ["new", "tall", "wide"]]
    extractor = learned(*((tagged(tags), {"name": "Box", "tags": tags}) for tags in given))
    for tags in (["one"], ["p", "q q", "r", "s", "t", "u"], []):
        assert fields(extractor, tagged(tags))["tags"] == tags


def test_markup_within_a_value():
    def about(text):
        return page(f"<h1>Box</h1><p class=about>{text}</p>")

    plain = learned((about("A box of pine"), {"about": "A box of pine"}))
    broken = learned((about("A <b>big</b> box"), {"about": "A big box"}))
    for extractor in (plain, broken):
        assert fields(extractor, about("<i>Oak</i> and <b>ash</b>.")) == {"about": ["Oak and ash."]}
        assert fields(extractor, about("Just wood")) == {"about": ["Just wood"]}


def test_other_pages_tell_the_data_from_a_menu():
    def player(team):
        return page(
            f"<div><b>Top team:</b> <a>Owls</a></div><div><p>Plays for</p><p>{team}</p></div>"
        )

    others = [player(team) for team in ("Hares", "Pikes", "Owls")]
    extractor = learned((player("Owls"), {"team": "Owls"}), others=others)
    assert fields(extractor, player("Stags")) == {"team": ["Stags"]}


def test_japanese():
    def shop(name, price):
        return f"<h1>{name}</h1><p>価格：{price}円（税込）</p><p>送料：500円</p>"

    given = [("味噌らーめん", "900"), ("塩そば", "1,200")]
    extractor = learned(*((shop(*each), {"名前": each[0], "価格": each[1]}) for each in given))
    assert fields(extractor, shop("つけ麺", "980")) == {"名前": ["つけ麺"], "価格": ["980"]}


def test_an_absolute_link_names_the_relative_one():
    with pytest.raises(DataError, match="as the page has it, '/a/1', and apply with --base-url"):
        learned(("<a href=/a/1>One</a>", {"link": "https://shop.example/a/1"}))


@pytest.mark.parametrize("filler", ["<div>", "<p>7</p>", "<a href=7>7 "])
def test_deep_and_repetitive_pages(filler):
    def big(number):
        return f"<h1>Title</h1>{filler * 3000}<p><b>Count:</b> <span>{number}</span></p>"

    assert fields(learned((big(7), {"n": "7"}), (big(8), {"n": "8"})), big(9)) == {"n": ["9"]}


def test_an_extractor_can_be_sent_to_a_worker():
    extractor, rng = site("table")
    values = product(rng)
    assert fields(pickle.loads(pickle.dumps(extractor)), detail("table", values)) == values


@pytest.mark.parametrize("note", ["", "New in version 3.25."])
def test_a_first_paragraph_needs_no_note_that_most_examples_had_above_it(note):
    def command(name, note, summary, tag):
        above = f"<div class=note><p><span>{note}</span></p></div>" * bool(note)
        rest = f"<{tag}>{name}()</{tag}><p>Add it to the list of files.</p>" + "<p>See it.</p>" * 10
        return page(f"<section><h1>{name}</h1>{above}<p>{summary}</p>{rest}</section>")

    shown = [
        ("define", "New in version 3.12.", "Add definitions to the compilation of files.", "ul"),
        ("flag", "", "Add options to the compilation of files.", "dl"),
        ("rule", "New in version 3.12.", "Add a custom rule to the generated files.", "pre"),
    ]
    extractor = learned(*((command(*each), {"summary": each[2]}) for each in shown))
    found = fields(extractor, command("find", note, "Find the files.", "pre"))
    assert found == {"summary": ["Find the files."]}
