import random
import re
import sys
import unicodedata

import pytest

from orepipe.miners.core import normal_forms
from orepipe.miners.text import entities, word_features
from orepipe.miners.text.rules.lexicon import key

MARKS = "\u0301\u0316\u0327\u0344\u0f73\u05b0\uff9e\u3099\u0345"


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_long_runs_of_marks_get_the_standard_form(form):
    draw = random.Random(0)
    for _ in range(200):
        text = "".join(draw.choices(MARKS * 9 + "aệｶ≠…\u200d\u09be", k=draw.randint(0, 150)))
        assert normal_forms.normalize(form, text) == unicodedata.normalize(form, text)


def test_every_character_that_starts_with_a_mark_is_part_of_a_run():
    for character in map(chr, range(sys.maxunicode + 1)):
        if unicodedata.combining(unicodedata.normalize("NFKD", character)[0]):
            assert re.fullmatch(normal_forms._MARKS, character * 40)


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\u0301\u200d\u0316"])
def test_the_text_tools_leave_the_library_no_long_run_to_sort(marks, monkeypatch):
    library, handed = unicodedata.normalize, []
    monkeypatch.setattr(
        unicodedata, "normalize", lambda form, text: handed.append(text) or library(form, text)
    )
    text = f"Ann met Zed{marks * 500} today"
    assert "today" in word_features([text])
    entities(text)
    assert key(text) == "ann met zed today"
    assert any(len(each) > 1000 for each in handed)
    assert not any("\u0301\u0316" * 30 in each for each in handed)
