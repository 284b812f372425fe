"""Finding pretrained models. These tests fetch small real ones, and skip without the extra."""

import json
import sys
from importlib.util import find_spec

import pytest

from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.text.models import Model

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
JAPANESE, GERMAN = ["犬が走る。"], ["Der Hund läuft über eine Wiese."]

needs_extra = pytest.mark.skipif(not find_spec("sentence_transformers"), reason="no models extra")


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(OrepipeError, match=r"needs the models extra.*pip install '.\[models\]'"):
        Model(ENGLISH)


@needs_extra
def test_a_model_that_cannot_be_had(tmp_path):
    with pytest.raises(OrepipeError, match="the model 'no such/folder/here' cannot be had"):
        Model("no such/folder/here")
    with pytest.raises(OrepipeError, match="cannot be had"):
        Model(str(tmp_path)).config()


@needs_extra
def test_a_models_own_code_is_never_run(tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(OrepipeError, match="needs code of its own"):
        Model(str(tmp_path)).config()
    assert not (tmp_path / "ran").exists()


@needs_extra
def test_a_folders_version_follows_its_files(tmp_path):
    (tmp_path / "weights").write_text("a")
    before = Model(str(tmp_path)).version
    assert Model(str(tmp_path)).version == before
    (tmp_path / "weights").write_text("bb")
    assert Model(str(tmp_path)).version != before


@needs_extra
def test_languages_by_the_card_or_else_by_the_vocabulary(tmp_path):
    english = Model(ENGLISH)
    english.check_language(["The dog runs.", "terrier"], "")
    with pytest.raises(OrepipeError, match="does not know the language of this text; translate"):
        english.check_language(GERMAN, "translate")
    english.tokenizer().save_pretrained(tmp_path)
    for model in (english, Model(str(tmp_path))):
        with pytest.raises(OrepipeError, match="does not know Japanese"):
            model.check_language(JAPANESE, "")
    for texts in (JAPANESE, GERMAN):
        Model(MULTILINGUAL).check_language(texts, "")
