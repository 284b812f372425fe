"""Options that a run would ignore."""

import pytest

from tests.cli.contract import usage_error
from tests.support import SAMPLES, orepipe

EXTRACT = "bootstrap-extract --seeds samples/companies/seeds.csv"
EXTEND = "thesaurus-extend --thesaurus samples/wildlife/thesaurus.csv"
APPLY = "wrapper-apply --wrapper tests/fixtures/wrapper-v1.json"

REFUSED = {
    f"{EXTRACT} --rounds 2": "--rounds needs --max-docs or --ask",
    f"{EXTRACT} --select svm": "--select needs --max-docs",
    f"{EXTRACT} --tau2 0.1": "--tau2 needs --max-docs or --report",
    f"{EXTRACT} samples/texts/en --text-key body": "--text-key is only for --from jsonl|csv",
    "dom2trees --to docs --label tag": "--label does not go with --to docs",
    "dom2trees samples/reviews --id-key url": "--id-key is only for --from jsonl|links",
    "fca-lattice --extents -o never.svg": "--extents does not go with --to svg",
    "fca-lattice --stability --to dot": "--stability does not go with --to dot",
    "fca-lattice --from fimi --id-key a": (
        "--id-key is only for --from jsonl|csv|long|cross|table|parquet|xlsx|access-log|baskets"
    ),
    "fca-lattice --from cross --items-key a": (
        "--items-key is only for --from jsonl|csv|long|parquet|xlsx|access-log"
    ),
    f"{EXTEND} --search-limit 9": "--search-limit needs --method concept or --evaluate",
    f"{EXTEND} --evaluate 2 --method knn --search-limit 9": (
        "--search-limit does not go with --method knn"
    ),
    f"{EXTEND} --evaluate 2 --explain 1": "--explain does not go with --evaluate",
    f"{EXTEND} --base-iri urn:a:": "--base-iri is only for --to skos|turtle",
    f"{EXTEND} --language en": "--language is only for --thesaurus-from skos|turtle",
    f"{EXTEND} --wordnet-labels synset": "--wordnet-labels is only for --thesaurus-from wordnet",
    "treemine --min-count 1 --min-group 3": "--min-group needs --by-root",
    "treemine --min-count 1 --min-count 1": "--min-count can be given only once",
    "word-features --parser spacy:any --ngram 3": "--ngram does not go with --parser",
    f"{APPLY} --max-low 5%": "--max-low needs --min-confidence",
    f"{APPLY} -j 2 --cluster nowhere": "--jobs does not go with --cluster",
}


@pytest.mark.parametrize("command", REFUSED)
def test_an_option_without_effect_is_refused(command):
    assert usage_error(*command.split()).partition(";")[0] == REFUSED[command]


def test_an_option_may_apply_to_some_inputs_only():
    page = [{"url": "piped", "html": "<p>"}]
    trees = orepipe("dom2trees", SAMPLES / "reviews/01.html", "-", "--id-key", "url", stdin=page)
    assert trees.records[1]["id"] == "piped"


def test_an_empty_folder_refuses_no_option(tmp_path):
    assert orepipe("dom2trees", tmp_path, "--id-key", "url").stdout == b""
