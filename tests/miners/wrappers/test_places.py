"""Values whose place is easily mistaken: short ones, headings with markup, and like paragraphs."""

import pytest

from orepipe.formats.wrappers.page_input import html_tree
from orepipe.miners.wrappers import Example, Extractor, learn_wrapper
from orepipe.miners.wrappers.learn.misses import guesses

from .sites import fields, learned, page

LABELS = [
    '<div><a href="/grades">Grade: {}</a> - as tested</div>',
    "<div>Tested in spring | Grade: {} of nine</div>",
    "<div><b>Grade</b>: {} of nine</div>",
    "<div>Grade {} (as tested)</div>",
]


def manual(name, grade, label=LABELS[0], rows=3):
    defaults = "".join(f"<li><b>Default:</b> <code>{n % 3}</code></li>" for n in range(3 * rows))
    return page(f"<h1>{name}</h1>{label.format(grade)}<p>See HTTP/2.</p><ul>{defaults}</ul>")


def wrapper_of(name, grades, **options):
    pages = (html_tree(manual(f"Tool {'ABC'[n]}", e, **options)) for n, e in enumerate(grades))
    return learn_wrapper([Example(p, {name: e}) for p, e in zip(pages, grades, strict=True)])


def read(wrapper, markup):
    return Extractor(wrapper, explain=True).extract(html_tree(markup)).records[0]


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize(("grades", "rows"), [("2", 3), ("22", 3), ("210", 3), ("21", 250)])
def test_a_short_value_is_learned_under_the_name_of_its_field(label, grades, rows):
    wrapper = wrapper_of("grade", grades, label=label, rows=rows)
    assert read(wrapper, manual("Saw", "7", label)).fields == {"grade": ["7"]}
    assert guesses(wrapper) == []


def test_a_frequent_number_is_learned_under_the_name_of_its_field():
    def part(size):
        return page(f"<p>Size: {size} at most</p>" + "<p><b>Default:</b> <code>1024</code>" * 20)

    assert fields(learned((part(1024), {"size": "1024"})), part(512)) == {"size": ["512"]}


@pytest.mark.parametrize("grades", ["2", "22"])
def test_a_short_value_with_nothing_to_choose_its_place_is_a_guess(grades):
    wrapper = wrapper_of("level", grades)
    record = read(wrapper, manual("Tool A", "2"))
    assert guesses(wrapper) == ["level"]
    assert record.fields == {"level": ["2"]}
    assert record.explain["level"]["score"] <= 0.5


@pytest.mark.parametrize("grades", ["7", "78"])
def test_a_short_value_in_one_place_is_no_guess(grades):
    wrapper = wrapper_of("level", grades)
    record = read(wrapper, manual("Saw", "5"))
    assert guesses(wrapper) == []
    assert record.fields == {"level": ["5"]}
    assert record.confidence > 0.9


@pytest.mark.parametrize(
    "anchor",
    ['<span><a href="#x">#</a></span><a id="x"></a>', '<a href="#x">¶</a>', '<a id="x"></a>'],
)
@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("Modules: <code>saw</code> API", "Modules: saw API"),
        ("The <em>C#</em> port", "The C# port"),
        ("Calling <code>saw()</code>", "Calling saw()"),
        ('Streams<a href="/source">[src]</a>', "Streams"),
        ("Plain", "Plain"),
    ],
)
def test_a_heading_runs_through_markup_up_to_its_anchor(anchor, heading, title):
    def chapter(text):
        return page(f"<h2>{text}{anchor}</h2><p>Read on.</p>")

    extractor = learned(*((chapter(each), {"title": each}) for each in ("Files", "Web tools")))
    assert fields(extractor, chapter(heading)) == {"title": [title]}


def test_words_after_a_headings_value_stay_out():
    book = '<h1>{} <a href="/f">{}</a></h1><p>Read on.</p>'.format
    extractor = learned(*((page(book(e, "Paperback")), {"title": e}) for e in ("Ash", "Old Elm")))
    assert fields(extractor, page(book("Oak", "Hardcover"))) == {"title": ["Oak"]}


def test_a_text_is_unsure_if_a_like_one_was_inserted_beside_it():
    def module(name, *texts):
        own = "".join(f"<p>{each}</p>" for each in (f"{name} - a module", *texts))
        return page(f"<h2>{name}</h2>{own}<p>Author(s): Ann Lee, 2019</p><h3>Synopsis</h3>")

    given = {"saw": "cuts boards to length", "awl": "makes small holes", "axe": "splits logs"}
    wrapper = learn_wrapper(
        [Example(html_tree(module(*each)), {"about": each[1]}) for each in given.items()]
    )
    wanted, notice = "smooths rough edges", "we use cookies here"
    plain = read(wrapper, module("file", wanted))
    assert plain.fields == {"about": [wanted]}
    assert plain.confidence > 0.9
    for texts in (wanted, notice), (notice, wanted):
        record = read(wrapper, module("file", *texts))
        assert record.confidence == record.explain["about"]["score"] == 0.5
