"""`--claim`, with the real default model. Most of this skips without the models extra."""

import pytest

from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.extraction import extract as extract_from
from tests.cli.test_bootstrap_extract import NEWS, extract, found
from tests.miners.text.test_models import ENGLISH, needs_extra
from tests.support import orepipe

CLAIM = "{1} is based in {2}."
TEXTS = [
    "Ax Corp has its head office in Oslo.",
    "Bo Inc sells shoes. Its headquarters are in Lima.",
    "Cy Ltd was fined by a court in Rome.",
    "Du Corp is not based in Paris.",
]


@needs_extra
def test_no_seeds_are_needed_and_a_persons_answer_wins():
    def records(**options):
        done = extract_from(TEXTS, types="ORG,LOC", claim=CLAIM, **options)
        return {each.record for each in done.records}

    assert records() == {("Ax Corp", "Oslo"), ("Bo Inc", "Lima")}
    answers = {("Ax Corp", "Oslo"): False, ("Du Corp", "Paris"): True}
    assert records(feedback=answers) & answers.keys() == {("Du Corp", "Paris")}


@needs_extra
def test_the_index_keeps_the_answers(tmp_path):
    options = NEWS, "--claim", CLAIM, "--max-checks", 10, "--index", tmp_path / "index"
    first = extract(*options)
    assert ("Ondine Robotics Inc", "Boston") in found(first)
    assert first.stderr == ""
    again = extract(*options, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert again.stdout == first.stdout
    assert "| torch" not in again.stderr


@needs_extra
def test_a_model_that_does_not_fit_is_refused():
    with pytest.raises(OrepipeError, match="does not judge entailment"):
        extract_from(TEXTS, types="ORG,LOC", claim=CLAIM, model=ENGLISH)
    with pytest.raises(OrepipeError, match="does not know Japanese"):
        extract_from(
            ["山田花子は滋賀県で生まれた。"], types="PER,LOC", claim="{1}は{2}で生まれた。"
        )


def test_the_defaults_import_no_model_library():
    imports = extract(NEWS, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert not any(name in imports for name in ("torch", "transformers", "huggingface"))


def test_usage_errors():
    assert "both {1} and {2}" in extract(NEWS, "--claim", "{1} grew.", status=2).stderr
    assert "--model needs --claim" in extract(NEWS, "--model", "x", status=2).stderr
    error = orepipe("bootstrap-extract", NEWS, "--claim", CLAIM, status=2).stderr
    assert "give --seeds, or both --claim and --types" in error
