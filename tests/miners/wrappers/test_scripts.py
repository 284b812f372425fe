import json

import pytest

from orepipe.formats.wrappers import wrapper_file
from orepipe.formats.wrappers.page_input import html_page, html_tree
from orepipe.miners.trees.packed import SCRIPTS
from orepipe.miners.wrappers import Extractor, selectors
from orepipe.miners.wrappers.scripts import page_json
from orepipe.miners.wrappers.scripts.page_json import PageJson
from tests.miners.wrappers.sites import fields, learned, page


def linked(document):
    return f'<script type="application/ld+json">{json.dumps(document)}</script>'


@pytest.mark.parametrize(
    "script",
    [
        '<script type="application/ld+json">{"@type": "Tool", "code": "CODE"}</script>',
        '<script type="application/ld+json">/*<![CDATA[*/ [{"a": "x\ny", "code": "CODE"}]</script>',
        '<script id="state" type="application/json">{"props": {"code": "CODE"}}</script>',
        '<script>var n = 1; window.shop = {"item": {"code": "CODE"}}; run();</script>',
        "<script>const item = {code: 'CODE', tags: ['a',],};</script>",
        r'<script>state = JSON.parse("{\"code\": \"CODE\"}")</script>',
    ],
)
def test_a_value_that_only_a_script_has(script):
    extractor = learned((page(script.replace("CODE", "AB-1041")), {"code": "AB-1041"}))
    saved = Extractor(wrapper_file.loads(wrapper_file.dumps(extractor.wrapper)))
    assert fields(saved, page(script.replace("CODE", "XY-7"))) == {"code": ["XY-7"]}


def test_the_layout_of_a_document_may_vary():
    first = {"@type": "Book", "author": {"name": "Ann Lee"}, "offers": {"price": 12.5}}
    extractor = learned((page(linked(first)), {"author": "Ann Lee", "price": "12.50"}))
    graph = [
        {"@type": "Person", "@id": "#editor", "name": "Ed"},
        {"@type": ["Thing", "Book"], "author": [{"@id": "#bo"}], "offers": [{"price": 1150}]},
        {"@type": "Person", "@id": "#bo", "name": "Bo &amp; Cy"},
    ]
    assert fields(extractor, page(linked({"@graph": graph}))) == {
        "author": ["Bo & Cy"],
        "price": ["1150"],
    }


def test_a_list_may_come_in_groups_and_keeps_its_repeats():
    def course(parts):
        return page(linked({"@type": "Course", "parts": parts}))

    extractor = learned((course([{"t": "Knots"}, {"t": "Tides"}]), {"parts": ["Knots", "Tides"]}))
    grouped = [{"day": "Monday", "of": [{"t": "Rest"}, {"t": "Maps"}]}, {"t": "Rest"}]
    assert fields(extractor, course(grouped)) == {"parts": ["Monday", "Rest", "Maps", "Rest"]}


def test_a_key_that_is_an_id_matches_any():
    def item(number, name):
        return page(f'<script>cache = {{"Item:{number}": {{"name": "{name}"}}}}</script>')

    extractor = learned((item(1041, "Oak stool"), {"name": "Oak stool"}))
    assert fields(extractor, item(77012, "Clay jug")) == {"name": ["Clay jug"]}


@pytest.mark.parametrize(
    "broken", ['{"@type": "Tool", "name": ', "[" * 100_000, '{"a":' * 100_000, "null", ""]
)
def test_broken_json_costs_only_that_source(broken):
    def tool(name, script):
        return page(f'<script type="application/ld+json">{script}</script><h1>{name}</h1>')

    whole = json.dumps({"@type": "Tool", "name": "Rock hammer"})
    extractor = learned((tool("Rock hammer", whole), {"name": "Rock hammer"}))
    assert any(each.json for each in extractor.wrapper.templates[0].fields["name"].sources)
    assert fields(extractor, tool("Gold pan", broken)) == {"name": ["Gold pan"]}
    beside = tool("", broken) + linked({"@type": "Tool", "name": "Hand lens"})
    assert fields(extractor, beside) == {"name": ["Hand lens"]}


def test_a_script_past_the_limit_is_passed_over(monkeypatch):
    markup = html_page(linked({"a": "b"}))
    assert PageJson(markup).documents("application/ld+json") == [{"a": "b"}]
    monkeypatch.setattr(page_json, "MAX_SCRIPT", 5)
    assert PageJson(markup).documents("application/ld+json") == []


def test_scripts_are_kept_only_for_a_wrapper_that_reads_them():
    markup = page(linked({"code": "AB-1041"}) + "<h1>Rock hammer</h1>")
    assert SCRIPTS not in learned((markup, {"name": "Rock hammer"})).attributes
    assert SCRIPTS in learned((markup, {"code": "AB-1041"})).attributes


def test_a_meta_tag_and_the_markup_stand_in_for_each_other():
    meta, image = '<meta property="og:image" content="{}">', '<img class="photo" src="{}">'
    extractor = learned((meta.format("/a.png") + page(image.format("/a.png")), {"image": "/a.png"}))
    assert fields(extractor, meta.format("/b.png") + page("")) == {"image": ["/b.png"]}
    assert fields(extractor, page(image.format("/c.png"))) == {"image": ["/c.png"]}


def test_a_value_that_the_markup_disputes_scores_less():
    def tool(in_json, shown):
        return page(linked({"@type": "Tool", "name": in_json}) + f"<p><a>{shown}</a></p>")

    extractor = learned((tool("Rock hammer", "Rock hammer"), {"name": "Rock hammer"}))
    agreed, disputed = (
        extractor.extract(html_page(tool("Gold pan", shown))).confidence
        for shown in ("Gold pan", "Winter sale")
    )
    assert disputed < 0.9 < agreed


@pytest.mark.parametrize("kind", [{}, {"@type": "Property"}])
@pytest.mark.parametrize("given", [1, 2])
def test_a_value_in_a_list_of_pairs_is_found_by_its_name(kind, given):
    def desk(**specs):
        pairs = [kind | {"name": name, "value": value} for name, value in specs.items()]
        return page(f"<script>desk = {json.dumps({'specs': pairs})}</script>")

    examples = [
        (desk(Origin="Peru", Colour="red"), {"origin": "Peru"}),
        (desk(Size="tall", Colour="blue", Origin="Chad"), {"origin": "Chad"}),
    ]
    extractor = learned(*examples[:given])
    assert fields(extractor, desk(Colour="grey", Origin="Mali", Size="low")) == {"origin": ["Mali"]}
    assert fields(extractor, desk(Colour="grey", Size="low")) == {"origin": []}
    if not kind:
        (selector,) = selectors(extractor.wrapper, [html_tree(each) for each, _ in examples])
        assert (selector.json, selector.agrees) == ("$.specs[?@['name']=='Origin'].value", 1)


def test_all_the_values_of_a_list_of_pairs_can_be_read():
    def desk(**specs):
        pairs = [{"name": name, "value": value} for name, value in specs.items()]
        return page(f"<script>desk = {json.dumps({'specs': pairs})}</script>")

    extractor = learned((desk(Origin="Peru", Colour="red"), {"specs": ["Peru", "red"]}))
    assert fields(extractor, desk(Size="low", Wood="ash")) == {"specs": ["low", "ash"]}
