import copy
import json
import random

import pytest

from orepipe.formats.wrappers.page_input import html_tree
from orepipe.formats.wrappers.wrapper_file import dumps, loads
from orepipe.miners.core.errors import DataError
from orepipe.miners.wrappers import Extractor
from tests.support import FIXTURES, SAMPLES

TEXT = (FIXTURES / "wrapper-v1.json").read_text()


TEXT_2 = (FIXTURES / "wrapper-v2.json").read_text()
TEXT_3 = (FIXTURES / "wrapper-v3.json").read_text()
TEXT_4 = (FIXTURES / "wrapper-v4.json").read_text()
TEXT_5 = (FIXTURES / "wrapper-v5.json").read_text()


def test_saving_loses_nothing():
    for text in (TEXT_2, TEXT_3, TEXT_4):
        assert json.loads(dumps(loads(text))) == json.loads(text) | {"version": 4}
    assert json.loads(dumps(loads(TEXT_5))) == json.loads(TEXT_5)
    assert loads(dumps(loads(TEXT))) == loads(TEXT)


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('"version": 1', '"version": 6', "version 6, newer than the 5 that this orepipe reads"),
        ('"version": 1', '"version": "1"', 'damaged: version is "1"'),
        ("orepipe-wrapper", "other", "this is not a wrapper"),
        ('"source"', '"sauce"', r'fields.name.first\[0\] has the unknown key "sauce"'),
        ('"source": "text",', "", 'lacks "source"'),
        ('"source": "text"', '"source": 3', "source is 3, not a string"),
        ("tag 1: h1", "tug 1: h1", "'tug 1: h1' is no clue"),
        ('"parents": [-1, 0', '"parents": [-1, 5', "not in preorder"),
    ],
)
def test_says_what_is_wrong(old, new, message):
    with pytest.raises(DataError, match=message):
        loads(TEXT.replace(old, new, 1))


def slots(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict) and key not in ("clues", "texts", "attributes"):
            yield from slots(value[key])


@pytest.mark.parametrize("text", [TEXT, TEXT_2, TEXT_3, TEXT_4, TEXT_5], ids=[*"12345"])
def test_any_edit_is_refused_or_still_runs(text):
    rng = random.Random(0)
    pages = [
        html_tree((SAMPLES / "shop" / name).read_bytes())
        for name in ("products/02.html", "lists/2.html")
    ]
    pages += [html_tree((FIXTURES / f"wrapper-v{each}.html").read_bytes()) for each in range(2, 6)]
    junk = [None, True, -1, 0, 2**63, 1e308, "", "9", "@", [], [""], {}, {"a": 1}, [[]]]
    original, refused = json.loads(text), 0
    for _ in range(200):
        document = copy.deepcopy(original)
        holder, key = rng.choice(list(slots(document)))
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = rng.choice(junk)
        try:
            extractor = Extractor(loads(json.dumps(document)))
        except DataError:
            refused += 1
            continue
        assert all(0 <= extractor.extract(page).confidence <= 1 for page in pages)
    assert 100 < refused < 200


def test_the_nearest_example_chooses_the_template_only_from_version_5_on():
    page = html_tree((FIXTURES / "wrapper-v5.html").read_bytes())
    document = json.loads(TEXT_5)

    def read():
        (record,) = Extractor(loads(json.dumps(document))).extract(page).records
        return {name: values for name, values in record.fields.items() if values}

    assert read() == {"name": ["Oak"], "genus": ["Quercus"]}
    document["version"] = 4
    for template in document["templates"]:
        del template["example_classes"]
    assert read() == {"title": ["Oak"]}


@pytest.mark.parametrize(
    "version, wanted", [(2, ["tarp", "Extras:", "lamp"]), (3, ["tarp", "lamp"])]
)
def test_version_2_keeps_the_labels_in_a_json_array(version, wanted):
    parts = {"first": [], "json": {"script": "kit", "keys": ["parts"]}, "labels": False}
    template = {"texts": [], "attributes": [], "fields": {"parts": parts}}
    document = {"format": "orepipe-wrapper", "version": version, "field_names": ["parts"]}
    extractor = Extractor(loads(json.dumps(document | {"templates": [template]})))
    page = html_tree('<script>kit = {"parts": ["tarp", "Extras:", "lamp"]}</script>')
    assert extractor.extract(page).records[0].fields == {"parts": wanted}
