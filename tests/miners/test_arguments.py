"""Every public function, called as a careless user would: it is right, or refuses at the call."""

import multiprocessing
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from inspect import signature
from pathlib import PurePosixPath

import numpy as np
import pytest
from scipy import sparse

from orepipe.formats.wrappers.page_input import html_tree
from orepipe.miners.concepts import canonical_basis, concepts, formal_context, luxenburger_basis
from orepipe.miners.core.errors import ArgumentError, DataError, LimitError
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.extraction import Document, extract
from orepipe.miners.itemsets import association_rules, frequent_itemsets
from orepipe.miners.itemsets.search import closed_itemsets
from orepipe.miners.mail import Mail, Model, find_links, fit_model
from orepipe.miners.parallel.tasks import Runner, usable_cores
from orepipe.miners.stream import Stream, Window
from orepipe.miners.tables.reading import ReadingOptions
from orepipe.miners.text import entities, sentences, word_features
from orepipe.miners.thesaurus import Settings, evaluate, extend, extend_several
from orepipe.miners.trees import Locator, Tree, frequent_subtrees, locate_subtrees
from orepipe.miners.wrappers import Example, Extractor, learn_wrapper, misses, selectors

NAN = float("nan")
ROWS = [["tea", "jam"], ["tea", "jam", "7"], ["tea", "7"], ["tea", "jam"]]
TREES = [Tree(["a", "7", "c"], [-1, 0, 1]), Tree(["a", "c"], [-1, 0]), Tree(["a", "7"], [-1, 0])]
TEXTS = [f"{a} is based in {b}." for a, b in [("Ax Corp", "Oslo"), ("Bo Inc", "Lima")] * 2]
SEEDS = [("Ax Corp", "Oslo")]
FEATURES = {"robin": ["sings", "7"], "wren": ["sings"], "carp": ["swims"], "tit": ["sings", "7"]}
KINDS = {"robin": ["bird"], "wren": ["bird"], "carp": ["7"]}
MAILS = [Mail("<1@a>", "Crash in io.c", "Or is gc.c at fault?")]
FILES = {"src/io.c": "", "src/gc.c": ""}
LABELLED = [((1, 0, 0, 0), True), ((0, 2, 0, 0), False)]
PAGES = [html_tree(f"<h1>{name}</h1><p>Pages: <b>{n}</b>") for name, n in [("Ash", 7), ("Elm", 9)]]
EXAMPLES = [Example(PAGES[0], {"pages": "7"}), Example(PAGES[1], {"pages": "9"})]
WRAPPER = learn_wrapper(EXAMPLES)


class Frame:
    """Like a pandas frame, it yields the names of its columns."""

    columns = ("order", "item")

    def __iter__(self):
        return iter(self.columns)

    def items(self):
        return [(name, ["tea"]) for name in self.columns]


def streamed(sets, min_support, delta=0.1, block_size=3, budget=9, jobs=None):
    stream = Stream(min_support, delta, block_size=block_size, budget=budget, jobs=jobs)
    stream.update(sets)
    return stream.patterns()


def windowed(sets, min_support=None, min_count=None, delta=0.1, jobs=None):
    window = Window(3, min_support, delta, min_count=min_count, jobs=jobs)
    window.update(sets)
    return window.patterns()


def located(patterns, tree, induced=None):
    return Locator(patterns, induced=induced).images(tree)


def extracted(wrapper, page, min_confidence=0, base_url=None):
    return Extractor(wrapper, min_confidence, base_url).extract(page)


def learnt(page, fields, records=None):
    return learn_wrapper([Example(page, fields, records), EXAMPLES[1]])


# Each entrance, with arguments that work.
CALLS = {
    frequent_itemsets: {"rows": ROWS, "min_count": 2},
    association_rules: {"rows": ROWS, "min_count": 2},
    streamed: {"sets": ROWS, "min_support": 0.5},
    windowed: {"sets": ROWS, "min_count": 2},
    concepts: {"objects": ROWS},
    formal_context: {"objects": ROWS},
    canonical_basis: {"objects": ROWS},
    luxenburger_basis: {"objects": ROWS, "min_confidence": 0.5},
    frequent_subtrees: {"trees": TREES, "min_count": 2},
    locate_subtrees: {"trees": TREES, "patterns": TREES[1:]},
    located: {"patterns": TREES[1:], "tree": TREES[0]},
    sentences: {"text": TEXTS[0]},
    entities: {"text": TEXTS[0]},
    word_features: {"texts": TEXTS},
    extract: {"documents": TEXTS, "seeds": SEEDS},
    extend: {"features": FEATURES, "thesaurus": KINDS, "method": "knn"},
    extend_several: {"features": FEATURES, "thesauri": {"a": KINDS}, "settings": Settings("knn")},
    evaluate: {"features": FEATURES, "thesaurus": KINDS, "methods": [Settings("knn")]},
    Settings: {"method": "knn"},
    find_links: {"mails": MAILS, "files": FILES},
    Model: {},
    fit_model: {"examples": LABELLED},
    learn_wrapper: {"examples": EXAMPLES},
    learnt: {"page": PAGES[0], "fields": {"pages": "7"}},
    misses: {"wrapper": WRAPPER, "examples": [Example(PAGES[0], {"pages": "Ash"})]},
    selectors: {"wrapper": WRAPPER, "pages": PAGES},
    extracted: {"wrapper": WRAPPER, "page": PAGES[0]},
}
EXTRACT_SETTINGS = "types tagger method min_confidence ask max_docs rounds select tau1 tau2".split()

WHOLE = [-3, "3", True, NAN, float("inf"), [3]]
NO_LIST = [None, 7, "tea", b"tea", Frame(), np.int64(7)]
NO_MAPPING = [*NO_LIST, ["tea"]]
BAD_TREES = [
    Tree([], []),
    Tree(["a", "b"], [-1]),
    Tree(["a", "b"], [-1, 9]),
    Tree(["a", "b"], [-1, -1]),
    Tree(["a", "b"], [5, 0]),
    Tree(["a", "b"], [-1, 2**40]),
    Tree(["a", "b"], [None, 0]),
    Tree(list("abcd"), [-1, 0, 0, 1]),
    Tree(["a", None], [-1, 0]),
    Tree("ab", [-1, 0]),
    Tree(["a"], None),
    Tree(["a"], [-1], marks={"m": 1}),
    Tree(["a"], [-1], marks=["m"]),
    {"labels": ["a"], "parents": [-1]},
]
BAD_PAGES = [
    None,
    "<p>7",
    Tree(["p"], [-1]),
    Tree([], [], texts=[]),
    Tree(["p", "b"], [-1, 9], texts=[None] * 2),
    Tree(list("abcd"), [-1, 0, 0, 1], texts=[None] * 4),
]
BAD_ROWS = [
    *NO_LIST,
    ["tea", "jam"],
    [None],
    [1, 2],
    *([["tea", item]] for item in (None, NAN, np.float32(NAN), True, np.False_, b"jam", ["jam"])),
    [{"tea": True, "jam": False}],
    [{"tea": 1, "jam": 0}],
    [{"id": "t1", "goods": ["tea"]}],
    [{"id": "t1", "items": "tea"}],
    [[True, False], [True, True]],
    np.eye(3) * 4,
    list(np.eye(3)),
    list(sparse.csr_matrix(np.eye(3))),
]
BAD_DOCUMENTS = [
    Document("1", None),
    Document(None, "Ax"),
    Document("1", "Ax", [(0, 9, "ORG")]),
    Document("1", "Ax", [(-1, 1, "ORG")]),
    Document("1", "Ax", ["ORG"]),
    Document("1", "Ax", None, [(0, 9)]),
    Document("1", "Ax", None, [(0, 2), (1, 2)]),
    {"body": "Ax"},
    ["Ax", "Corp"],
    None,
    NAN,
]

# What every entrance with one of these parameters must refuse.
REFUSED = {
    "columns ignore id_key items_key": [[None], [["a"]], {"a": 1}],
    "split": ["", 1, [","]],
    "scale": ["bins", "a=bins:1", "cuts:2,1", {"a": 3}, ["flag", "nominal"]],
    "with_items without_items if_items then_items": [[None], [["a"]], {"a": 1}],
    "top max_then": [*WHOLE, 2.5],
    "sort min_lift": ["best", -1, ["lift"]],
    "redundant distinct all_rows": ["false", 2, NAN, [True]],
    "count against": [7, "tea", ["tea", "jam"], [["tea", None]]],
    "layout decimal": ["wide", 1],
    "jobs": [0, 1.5, "2", True, 10**6],
    "min_count min_feature_count min_group": [*WHOLE, 0, 0.5],
    "min_size min_attributes min_introduced": [*WHOLE, 2**31],
    "limit max_size explain budget ask": [*WHOLE, 2.5],
    "k greedy block_size search_limit rounds max_docs": [-3, True, NAN, 0, 2.5],
    "ngram folds": [*WHOLE, 1, 2.5, 500],
    "min_support min_confidence min_score delta tau1 tau2": [-0.1, 5, "half", True, NAN, [0.5]],
    "kind method select tagger parser types": ["best", 7, ["all"]],
    "aoc edges extents stability transpose closed maximal induced by_root lemma content_words fold "
    "candidates keep_repeats": ["false", 2, NAN, [True]],
    "rows sets objects": BAD_ROWS,
    "with_attributes": [["coffee"], [None], {"tea": 1}],
    "min_stability": [-0.1, 5, "half", True, NAN],
    "top": [*WHOLE, 2.5],
    "sort": ["best", 7],
    "trees patterns": [*NO_LIST, TREES[0], *([tree] for tree in BAD_TREES)],
    "tree": [None, *BAD_TREES],
    "contains without": [None, NAN, [None], {"a": 1}],
    "text": [None, NAN, b"Ax", TEXTS],
    "texts documents": [*NO_LIST, {"1": "Ax"}, *([each] for each in BAD_DOCUMENTS)],
    "terms": [*NO_LIST[1:], [None]],
    "seeds": [*NO_LIST, [], SEEDS[0], ["AB"], [("a", "b", "c")], [("a", " ")], [{"a", "b"}]],
    "feedback": [SEEDS, {SEEDS[0]: "no"}, {SEEDS[0]: None}, {" ": True}],
    "features": [7, "tea", Frame(), *({"robin": it} for it in (None, [NAN], {"a": False}))],
    "thesaurus": [*NO_MAPPING, {"robin": None}, {"robin": [NAN]}, {"robin": {"bird": 0}}],
    "thesauri": [*NO_MAPPING, KINDS],
    "phrases": ["false", 2, NAN, [True]],
    "vectors": [2, NAN, [True], True],  # the calls are for knn
    "methods": ["vote", ["vote"], Settings()],
    "settings model runner judge wrapper": ["vote", 7],
    "mails": [
        *NO_LIST,
        MAILS[0],
        *([it] for it in (Mail(""), Mail(None), Mail("1", None), Mail("1", "", "", "io.c"))),
    ],
    "exclude": ["(", 7, [None], None],
    "files": [*NO_MAPPING, {"io.c": None}, {"io.c": b""}],
    "weights": [None, "1234", [1, 2, 3], [1, 2, 3, NAN]],
    "bias": [None, "low", NAN],
    "examples": [*NO_LIST, EXAMPLES[0], [7], [((1, 0), True)], [((1, 0, 0, 0), "no"), *LABELLED]],
    "page": BAD_PAGES,
    "other_pages": [*NO_LIST, PAGES[0], *([page] for page in BAD_PAGES)],
    "fields": [*NO_MAPPING, {"pages": NAN}],
    "pages": [*NO_LIST, PAGES[0], *([page] for page in BAD_PAGES)],
    "markups": ["<p>", 7, ["<p>"], [7, 7]],
    "css": [7, "pages=p", {"pages": 7}, {"pages": "p >"}, {"pages": "video"}],
    "field_types": [7, "number", {"pages": "int"}, {"page": "number"}],
    "on_bad": [7, "skip"],
    "records": ["tea", {"pages": "7"}, ["7"]],
    "base_url": ["shop.example", 7],
}

# Ways to write one argument, which must all give what the first gives.
ALIKE = {
    "jobs": [1, None, -1, -2, -64, np.int64(2), 2.0],
    "min_count min_feature_count min_size": [3, 2.5, 3.0, np.int8(3), np.float32(2.5)],
    "limit budget search_limit": [900, 9e2, np.uint16(900)],
    "max_size greedy explain k ngram folds min_attributes rounds": [2, 2.0, np.int64(2)],
    "min_support min_confidence min_score": [0.6, "60%", "3/5", np.float32(0.6), Decimal("0.6")],
    "max_docs": [3, 3.0, "3", np.int64(3)],
    "kind": ["closed", "Closed"],
    "types": [("ORG", "LOC"), ["ORG", "LOC"], "ORG,LOC"],
    "extents closed induced fold candidates": [True, np.True_, 1],
    "rows sets objects": [
        ROWS,
        lambda: map(iter, ROWS),
        [[7 if item == "7" else np.str_(item) for item in row] for row in ROWS],
        [np.array(row) for row in ROWS],
        np.array(ROWS, dtype=object),
        [Counter(row) for row in ROWS],
        [{"id": at, "items": row} for at, row in enumerate(ROWS, 1)],
        [{"items": Counter(row)} for row in ROWS],
        Transactions.from_sets(ROWS),
    ],
    "trees": [
        TREES,
        lambda: iter(TREES),
        [Tree(np.array(tree.labels), np.array(tree.parents)) for tree in TREES],
    ],
    "tree": [TREES[0], Tree(("a", 7, "c"), np.array([-1, 0, 1]))],
    "patterns": [TREES[1:], lambda: iter(TREES[1:])],
    "texts documents": [
        TEXTS,
        lambda: iter(TEXTS),
        np.array(TEXTS),
        [{"text": text} for text in TEXTS],
        [Document(at, text) for at, text in enumerate(TEXTS, 1)],
    ],
    "text": [TEXTS[0], np.str_(TEXTS[0])],
    "seeds": [SEEDS, SEEDS * 2, [[" Ax Corp", "Oslo "]], np.array(SEEDS), [{"record": SEEDS[0]}]],
    "thesaurus": [KINDS, {"robin": "bird", "wren": {"bird"}, "carp": 7}],
    "files": [FILES, {PurePosixPath(path): text for path, text in FILES.items()}],
    "mails": [MAILS, lambda: iter(MAILS * 2), [Mail(*np.array(MAILS[0][:3]))]],
    "weights": [[Fraction(1, 10)] * 4, np.full(4, 0.1), ["0.1"] * 4],
    "fields": [{"pages": 7}, {"pages": [7]}, {"pages": (np.int64(7),)}],
}


def parameters(function):
    names = [name for name in signature(function).parameters if not name.startswith("_")]
    if names[-1:] == ["reading"]:
        return [*names[:-1], *ReadingOptions.__annotations__]
    return names[:-1] + EXTRACT_SETTINGS if function is extract else names


def cases(table):
    return [
        pytest.param(function, name, values, id=f"{function.__name__}-{name}")
        for names, values in table.items()
        for name in names.split()
        for function in CALLS
        if name in parameters(function)
    ]


def call(function, **changes):
    arguments = CALLS[function] | changes
    if "min_support" in changes:
        arguments.pop("min_count", None)
    return function(**arguments)


def result(function, **changes):
    found = call(function, **changes)
    return list(found) if isinstance(found, Iterator) else found


def test_the_table_has_every_public_function_and_parameter():
    families = "concepts extraction itemsets mail text thesaurus trees wrappers".split()
    modules = [import_module(f"orepipe.miners.{family}") for family in families]
    public = {getattr(each, name) for each in modules for name in each.__all__ if name.islower()}
    assert public <= set(CALLS)
    assert {name for each in CALLS for name in parameters(each)} <= set(" ".join(REFUSED).split())


@pytest.mark.parametrize(("function", "name", "values"), cases(REFUSED))
def test_a_mistake_is_refused_at_the_call(function, name, values):
    for value in values:
        with pytest.raises((ArgumentError, DataError)):
            call(function, **{name: value})
            pytest.fail(f"{value!r} was taken")


@pytest.mark.parametrize(("function", "name", "values"), cases(ALIKE))
def test_ways_to_write_an_argument(function, name, values):
    first, *others = (result(function, **{name: it() if callable(it) else it}) for it in values)
    assert others == [first] * len(others)


@pytest.mark.parametrize(
    ("function", "changes", "message"),
    [
        (frequent_itemsets, {"rows": Frame()}, "this kind of frame is not supported"),
        (frequent_itemsets, {"rows": [["a"], ["b", None]]}, r"`rows\[1\]` holds None"),
        (concepts, {"objects": {"duck": "swims"}}, r"`objects\['duck'\]` must be a list"),
        (frequent_itemsets, {"min_support": 5}, "did you mean 5% or `min_count` 5"),
        (frequent_subtrees, {"min_size": 3, "max_size": 2}, "`min_size` is above `max_size`"),
        (extend, {"method": "vote", "k": 3}, "`k` is for the `method` knn"),
        (extract, {"max_doc": 3}, "`max_doc` is not one of .*max_docs"),
        (extract, {"ask": 1, "judge": lambda record: "no"}, "True or False, not 'no'"),
    ],
)
def test_a_message_names_the_argument(function, changes, message):
    for kind in (ValueError, TypeError):
        with pytest.raises(kind, match=message):
            call(function, **changes)


@pytest.mark.parametrize(
    ("function", "name"),
    [
        *((each, "rows") for each in (frequent_itemsets, association_rules)),
        *((each, "objects") for each in (canonical_basis, luxenburger_basis)),
        (streamed, "sets"),
        (windowed, "sets"),
        (frequent_subtrees, "trees"),
        (located, "patterns"),
        (word_features, "texts"),
        (find_links, "mails"),
        (misses, "examples"),
    ],
)
def test_empty_input_gives_nothing(function, name):
    assert not result(function, **{name: []})


@pytest.mark.parametrize(
    ("function", "changes"),
    [
        (frequent_itemsets, {}),
        (association_rules, {"min_confidence": 0}),
        (concepts, {"edges": False}),
        (frequent_subtrees, {}),
    ],
)
def test_results_stop_at_the_limit(function, changes):
    everything = result(function, limit=0, **changes)
    assert result(function, limit=len(everything), **changes) == everything
    found = call(function, limit=2, **changes)
    assert [next(found), next(found)] == everything[:2]
    with pytest.raises(LimitError, match="more than 2 "):
        next(found)


def test_rules_are_refused_before_their_sets_fill_the_memory(monkeypatch):
    monkeypatch.setattr("orepipe.miners.itemsets.rules.DEFAULT_LIMIT", 1000)
    with pytest.raises(LimitError, match="frequent itemsets to make rules from"):
        association_rules([range(60)], min_count=1, limit=10)


def test_the_search_refuses_weights_that_it_would_read_past():
    with pytest.raises(ValueError, match="for each row"):
        closed_itemsets(Transactions.from_sets(ROWS), 1, weights=[1])


def test_what_a_command_notes_is_a_warning():
    with pytest.warns(UserWarning, match="skipped the group with the root b"):
        result(frequent_subtrees, trees=[*TREES, Tree(["b"], [-1])], by_root=True)
    with pytest.warns(UserWarning, match="matches only 1 of the words"):
        result(extend, thesaurus={"carp": "fish", "Robin": "bird", "Wren": "bird"})


def test_negative_jobs_count_back_from_all_cores():
    cores = usable_cores()
    assert [Runner(jobs).jobs for jobs in (-1, -2, -1024)] == [cores, max(1, cores - 1), 1]


def test_records_name_their_objects():
    [concept] = concepts([{"id": "duck", "items": ["swims"]}, ["swims"]], extents=True)
    assert concept.extent == ("duck", "2")


def many_words(seed):
    """Enough text for several tasks that hold the GIL."""
    return word_features([f"Robin{seed} sings. " + "x" * 300_000] * 3, jobs=2)[f"robin{seed}"]


def test_a_call_from_a_pool_of_processes():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(many_words, [1]) == [{"_ sings": 3}]


def test_calls_from_several_threads():
    functions = [*CALLS] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(result, functions)) == list(map(result, functions))
        assert list(pool.map(many_words, range(4))) == [{"_ sings": 3}] * 4
