import json

import pytest

from tests.cli.contract import Contract
from tests.support import SAMPLES, jsonl, orepipe

SHOP = SAMPLES / "shop"
PAGES = [
    {"id": number, "html": f"<h1>{title}</h1><ul><li><b>ISBN</b>: {isbn}</li></ul>"}
    for number, (title, isbn) in enumerate([("Ash", "978-1"), ("Elm", "978-22"), ("Oak", "979-3")])
]
EXAMPLES = [
    {"id": 0, "fields": {"title": ["Ash"], "isbn": ["978-1"]}},
    {"id": 1, "fields": {"title": ["Elm"], "isbn": ["978-22"]}},
]


def examples_option(folder, examples=EXAMPLES):
    (folder / "examples.jsonl").write_bytes(jsonl(examples))
    return ["--examples", folder / "examples.jsonl"]


CONTRACT = Contract(examples_option, jsonl(PAGES), empty_status=1, writes_lines=False)


def learn(folder, examples, status=0):
    return orepipe("wrapper-learn", *examples_option(folder, examples), stdin=PAGES, status=status)


def apply(folder, learned):
    (folder / "wrapper.json").write_bytes(learned.stdout)
    return orepipe("wrapper-apply", "--wrapper", folder / "wrapper.json", stdin=PAGES).records


def test_a_value_after_a_nested_label(tmp_path):
    learned = learn(tmp_path, EXAMPLES)
    wrapper = json.loads(learned.stdout)
    assert (wrapper["format"], wrapper["version"]) == ("orepipe-wrapper", 4)
    assert "follows: isbn" in wrapper["templates"][0]["fields"]["isbn"]["first"][0]["clues"]
    assert apply(tmp_path, learned)[2]["fields"] == {"title": ["Oak"], "isbn": ["979-3"]}


@pytest.mark.parametrize("key", ["fields", "records"])
def test_a_value_that_is_not_on_its_page(tmp_path, key):
    wrong = {"title": ["Elms"]}
    examples = [EXAMPLES[0], {"id": 1, key: wrong if key == "fields" else [wrong]}]
    assert learn(tmp_path, examples, status=1).stderr == (
        f"orepipe: {tmp_path}/examples.jsonl:2: 'Elms', a value of title, is not on the page 1; "
        "the nearest text is 'Elm'\n"
    )


def test_a_field_that_is_always_empty_gets_a_warning_and_stays_empty(tmp_path):
    learned = learn(tmp_path, [{"id": 0, "fields": {"title": "Ash", "price": []}}])
    assert "the field price is empty in every example" in learned.stderr
    assert apply(tmp_path, learned)[1]["fields"] == {"title": ["Elm"], "price": []}


def test_an_example_that_is_not_of_its_type_gets_a_warning(tmp_path):
    said = orepipe("wrapper-learn", *examples_option(tmp_path), "--type", "title=date", stdin=PAGES)
    assert "--flat will leave title empty where 'Ash' is not one date" in said.stderr


def test_examples_that_disagree_get_a_warning(tmp_path):
    examples = [EXAMPLES[0], {"id": 1, "fields": {"title": ["Elm"], "isbn": []}}]
    warning = "on 1 the wrapper reads '978-22' for isbn, where the example has nothing"
    assert warning in learn(tmp_path, examples).stderr


@pytest.mark.parametrize("wrong, last", [(10, "has nothing"), (13, "3 more like these, 13 in all")])
def test_warnings_past_the_tenth_are_counted(tmp_path, wrong, last):
    names = [f"isbn{number}" for number in range(wrong)]
    examples = [
        {"id": 0, "fields": dict.fromkeys(names, "978-1")},
        {"id": 1, "fields": {name: [] for name in names}},
    ]
    lines = learn(tmp_path, examples).stderr.splitlines()
    assert len(lines) == min(wrong, 11)
    assert lines[-1].endswith(last)


def test_needs_a_value_and_a_page_for_each_example(tmp_path):
    assert "no example has a value" in learn(tmp_path, [{"id": 0, "fields": {}}], 1).stderr
    assert "7 matches no page" in learn(tmp_path, [{"id": 7, "fields": {"a": "b"}}], 1).stderr


def test_trees_give_the_same_wrapper_as_pages():
    trees = orepipe("dom2trees", "--text", "--attrs", SHOP / "lists").stdout
    learning = "wrapper-learn", "--examples", SHOP / "lists.jsonl"
    assert orepipe(*learning, stdin=trees).stdout == orepipe(*learning, SHOP / "lists").stdout


BAD = [
    {"id": 0, "fields": {"title": "Ash", "isbn": "555"}},
    {"id": 1, "fields": {"title": "Fir", "isbn": "978-22"}},
    {"id": 9, "fields": {"title": "Yew"}},
    {"id": 2, "fields": {"title": [["Oak"]]}},
]


def test_one_run_lists_every_bad_example(tmp_path):
    *faults, last = learn(tmp_path, BAD, status=1).stderr.splitlines()
    parts = [
        "1: '555', a value of isbn",
        "2: 'Fir', a",
        "3: the example 9 matches",
        "4: a value of",
    ]
    assert [part in line for part, line in zip(parts, faults, strict=True)] == [True] * 4
    assert "4 faults; mend them, or learn the rest with --skip-bad" in last


def test_a_file_with_no_sound_line_is_refused_for_that_reason(tmp_path):
    assert "examples.jsonl:1: " in learn(tmp_path, [{"id": "1"}], status=1).stderr


def test_skip_bad_learns_the_rest(tmp_path):
    learned = orepipe("wrapper-learn", *examples_option(tmp_path, BAD), "--skip-bad", stdin=PAGES)
    assert "4 skipped in all" in learned.stderr
    assert apply(tmp_path, learned)[2]["fields"] == {"title": ["Oak"], "isbn": ["979-3"]}


def test_selectors_alone_make_a_wrapper(tmp_path):
    pins = "--css", "title=h1", "--css", "isbn=li:contains('ISBN')::text"
    learned = orepipe("wrapper-learn", *pins, stdin=PAGES)
    assert apply(tmp_path, learned)[2]["fields"] == {"title": ["Oak"], "isbn": [": 979-3"]}


@pytest.mark.parametrize(
    "option, status, message",
    [
        (["--css", "h1"], 2, "'h1' is not of the form FIELD=SELECTOR"),
        (["--css", "a=h1 >"], 2, "--css for a: 'h1 >' is not a CSS selector"),
        (["--css", "a=h2::text"], 1, "'h2::text' finds no value of a on any page"),
        (["--type", "titel=date"], 2, "--type names 'titel', which is no field; there is title"),
        (["--type", "title=int"], 2, "--type must be one of text url number"),
    ],
)
def test_a_wrong_pin_or_type(tmp_path, option, status, message):
    arguments = *examples_option(tmp_path), *option
    assert message in orepipe("wrapper-learn", *arguments, stdin=PAGES, status=status).stderr


def test_selectors_are_the_simplest_that_agree(tmp_path):
    arguments = *examples_option(tmp_path), "--to", "selectors"
    title, isbn = orepipe("wrapper-learn", *arguments, stdin=PAGES).records
    assert title == {"field": "title", "css": "h1::text", "agrees": 1.0, "pages": 3}
    assert (isbn["css"], isbn["re"]) == ("li::text", "(?s):(.*)")


def test_a_place_that_is_a_guess_gets_a_warning(tmp_path):
    page = {"id": 0, "html": "<h1>Ash</h1><p>Grade: 2</p><ul><li>Size: <b>2</b></ul>"}
    for name, warns in ("level", True), ("grade", False):
        options = examples_option(tmp_path, [{"id": 0, "fields": {name: ["2"]}}])
        told = orepipe("wrapper-learn", *options, stdin=[page]).stderr
        assert (f"the place of {name} is a guess, so it scores at most 0.5; name" in told) == warns
