"""Each tool's output goes straight into every tool that reads its kind of record."""

import html
import json
import shutil

import pytest

from tests.support import SAMPLES, jsonl, orepipe, shell

SET_MAKERS = {
    "treemine": "orepipe dom2trees samples/reviews --examples samples/reviews/examples.jsonl --lca"
    " | orepipe treemine --closed --min-count 3 --per-tree",
    "word-features": "orepipe dom2trees samples/shop/products --to docs | orepipe word-features",
    "mail-links": "orepipe mail-links --source samples/source samples/mail",
    "baskets": "cat samples/orders.jsonl",
}


@pytest.fixture(scope="module", params=SET_MAKERS)
def maker(request):
    """A pipeline, and the items of each set that it writes."""
    pipeline = SET_MAKERS[request.param]
    return pipeline, shell(pipeline).records


def holders(sets, items):
    return sum(set(items) <= set(each["items"]) for each in sets)


def test_sets_into_streamcompress(maker):
    pipeline, sets = maker
    patterns = shell(f"{pipeline} | orepipe streamcompress --min-count 2").records
    assert patterns
    assert all(each["support"] == holders(sets, each["items"]) for each in patterns)


def test_sets_into_fca_lattice(maker):
    pipeline, sets = maker
    concepts = shell(f"{pipeline} | orepipe fca-lattice").records
    assert sum(len(each["own_objects"]) for each in concepts) == len(sets)
    assert all(each["support"] == holders(sets, each["intent"]) for each in concepts)


def test_sets_into_thesaurus_extend(maker, tmp_path):
    pipeline, sets = maker
    ids = [str(each.get("id", number)) for number, each in enumerate(sets, 1)]
    known = tmp_path / "known.jsonl"
    known.write_bytes(jsonl({"id": each, "labels": ["known"]} for each in ids[::2]))
    proposals = shell(f"{pipeline} | orepipe thesaurus-extend --thesaurus '{known}'").records
    assert [each["id"] for each in proposals] == ids[1::2]
    assert any(each["labels"] == ["known"] for each in proposals)


def test_trees_into_both_wrapper_tools(tmp_path):
    trees = "orepipe dom2trees samples/shop/products --text --attrs"
    wrapper = tmp_path / "wrapper.json"
    shell(f"{trees} | orepipe wrapper-learn --examples samples/shop/products.jsonl -o '{wrapper}'")
    from_trees = shell(f"{trees} | orepipe wrapper-apply --wrapper '{wrapper}'").records
    from_pages = orepipe("wrapper-apply", "--wrapper", wrapper, "samples/shop/products").records
    assert [each["fields"] for each in from_trees] == [each["fields"] for each in from_pages]
    assert from_trees[5]["fields"]["price"] == ["$16.00"]
    bare = f"orepipe dom2trees samples/shop/products | orepipe wrapper-apply --wrapper '{wrapper}'"
    assert "--text" in shell(bare, status=1).stderr


def test_documents_into_bootstrap_extract(tmp_path):
    for document in map(json.loads, (SAMPLES / "companies/news.jsonl").read_text().splitlines()):
        page = f"<nav>News</nav><p>{html.escape(document['text'])}<script>ad()</script>"
        (tmp_path / f"{document['id']}.html").write_text(page)
    records = shell(
        f"orepipe dom2trees '{tmp_path}' --to docs |"
        "orepipe bootstrap-extract --seeds samples/companies/seeds.csv"
    ).records
    assert ["Varnel Systems Ltd", "Helsinki"] in [each["record"] for each in records]


@pytest.mark.parametrize(
    ("pipeline", "got", "advice"),
    [
        ("dom2trees samples/reviews | orepipe fca-lattice", "a tree", "treemine --per-tree"),
        ("dom2trees samples/reviews | orepipe word-features", "a tree", "dom2trees --to docs"),
        ("word-features samples/texts/en | orepipe treemine --min-count 1", "a set", "dom2trees"),
    ],
)
def test_a_wrong_pipe_names_what_it_got_and_what_makes_the_right_kind(pipeline, got, advice):
    stderr = shell(f"orepipe {pipeline}", status=1).stderr
    assert f"but got {got}; " in stderr
    assert advice in stderr


def test_the_sample_makefile_runs_in_parallel_and_then_has_nothing_to_do(tmp_path):
    folder = shutil.copytree(SAMPLES, tmp_path / "samples", ignore=shutil.ignore_patterns("out"))
    plain_make = {"MAKEFLAGS": ""}
    assert shell("make -j 4", cwd=folder, env=plain_make).stderr == ""
    assert "<svg" in (folder / "out/modules.html").read_text()
    assert all(path.stat().st_size for path in (folder / "out").iterdir())
    shell("make --question", cwd=folder, env=plain_make)

    (folder / "wildlife/diary.txt").write_bytes(b"\0")
    shell("make", cwd=folder, env=plain_make, status=2)
    assert not (folder / "out/new-words.csv").exists()
