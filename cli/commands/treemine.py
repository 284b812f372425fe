"""`orepipe treemine`: frequent subtrees."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import click

from orepipe.cli.command import subcommand
from orepipe.cli.options import (
    COUNT,
    EXISTING_FILE,
    POSITIVE_COUNT,
    key_option,
    limit_option,
    threshold_options,
)
from orepipe.cli.run import LimitedWriter, Run
from orepipe.cli.usage import never, only
from orepipe.formats.trees.forest import TREE_FORMATS, read_forest
from orepipe.formats.trees.patterns import (
    DrawingWriter,
    HeldPatterns,
    Items,
    ItemWriter,
    JsonlWriter,
    ZakiWriter,
    set_line,
)
from orepipe.miners.core.errors import DataError
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.trees.groups import Group
from orepipe.miners.trees.mining import SLOW, Mining
from orepipe.miners.trees.query import Query

WRITERS: dict[str, type[JsonlWriter | ZakiWriter | DrawingWriter]] = {
    "jsonl": JsonlWriter,
    "zaki": ZakiWriter,
    "tree": DrawingWriter,
}
ADVICE = "use a higher --min-support, --top, --max-size, --closed, --maximal, --greedy or marks"


@subcommand(
    reads=TREE_FORMATS,
    writes=tuple(WRITERS),
    usage=[
        only("--min-group", "--by-root"),
        only("--per-tree", "--to jsonl"),
        only("--where", "--to jsonl"),
        never("--where", "--per-tree"),
        only("--id-key", "--from jsonl"),
        never("--kind", "--closed, --maximal"),
        never(
            "--min-support, --min-count, --top, --contains, --without, --min-size, --max-size, "
            "--kind, --closed, --maximal, --greedy, --min-group",
            "--count",
            "the file's patterns are matched as they are",
        ),
    ],
    results=rb'\{"labels":.*"support":|\{"id":"[^"]*","items":|.* - \d+\n',
    example="orepipe dom2trees samples/reviews --examples samples/reviews/examples.jsonl --lca |\n"
    "  orepipe treemine --by-root --maximal --min-support 80% --to tree",
)
@threshold_options(required=False, rows="trees")
@click.option(
    "--top",
    type=COUNT,
    metavar="K",
    help="The K most frequent; needs no threshold, unless 0 for all.",
)
@click.option(
    "--with",
    "--contains",
    "contains",
    multiple=True,
    metavar="LABEL",
    help="Only those with this label.",
)
@click.option("--without", multiple=True, metavar="LABEL", help="Only those without this label.")
@click.option(
    "--mark", multiple=True, metavar="LABEL", help="Mark the one node with this label in each tree."
)
@click.option("--min-size", type=COUNT, metavar="N", default=0, help="Least unmarked nodes.")
@click.option("--max-size", type=COUNT, metavar="N", help="Most unmarked nodes.")
@click.option(
    "--kind",
    type=click.Choice(["all", "closed", "maximal"], case_sensitive=False),
    help="A closed pattern has no super-pattern of equal support, and a maximal one no frequent "
    "super-pattern.  [default: all]",
)
@click.option("--closed", is_flag=True, help="Short for --kind closed.")
@click.option("--maximal", is_flag=True, help="Short for --kind maximal.")
@click.option("--induced", is_flag=True, help="Match parent-child edges only.")
@click.option("--by-root", is_flag=True, help="Mine each root label's trees apart, from the root.")
@click.option(
    "--min-group",
    type=POSITIVE_COUNT,
    metavar="N",
    default=2,
    help="With --by-root, skip groups of fewer trees.  [default: 2]",
)
@click.option(
    "--greedy", type=POSITIVE_COUNT, metavar="K", help="Grow up to K large patterns: a template."
)
@click.option("--count", type=EXISTING_FILE, help="Match this file's patterns in place of mining.")
@click.option("--where", is_flag=True, help="Add the trees that hold each pattern, with its nodes.")
@click.option("--per-tree", is_flag=True, help="Write a set for each tree: the patterns it holds.")
@key_option("id", "a tree's id", "id")
@limit_option
def treemine(
    run: Run,
    threshold: Threshold | None,
    count: str | None,
    mark: tuple[str, ...],
    kind: str | None,
    per_tree: bool,
    id_key: str,
    limit: int,
    **options: Any,
) -> None:
    """Find the ordered subtrees that are embedded in many trees.

    If the trees have marks, only the patterns that hold every mark are searched for. Whole pages
    share very many patterns, so give them --max-size or --greedy. The trees are held in memory,
    and the patterns are written as they are found.
    """
    if kind in ("closed", "maximal"):
        options[kind] = True
    query = Query(with_trees=per_tree, **options)
    if count:
        patterns, _ = read_forest([run.side_source(count, TREE_FORMATS)], run.runner)
    else:
        threshold = query.threshold(threshold)
    forest, trees = read_forest(
        run.sources(),
        run.runner,
        mark_labels=mark,
        id_key=id_key,
        ids=per_tree or query.where,
        marks=not count or bool(patterns.marks or mark),
    )
    run.count("trees", len(trees))

    def too_small(label: str, size: int) -> None:
        cause = f"the group with the root {label}: it has {size} of {query.min_group} trees"
        run.skip(DataError(cause, "--min-group sets that number"))

    writer: Callable[[Group], Any] = WRITERS[run.to]
    if per_tree or query.where:
        writer = _items_of if per_tree else partial(JsonlWriter, ids=forest.ids)
    mining: Mining[Any] = Mining(forest, trees, query, run.runner, writer)
    slow = partial(run.note, SLOW.replace("`greedy`", "--greedy 1"))
    found = mining.mined(threshold, too_small, slow) if threshold else mining.counted(patterns)
    out = LimitedWriter(run, "patterns", limit, ADVICE, WRITERS[run.to].end)
    if per_tree:
        for tree, items in _held(found, out):
            run.write(set_line(forest.ids[tree], items))
    else:
        for _, written in found:
            out.write(*written)


def _items_of(group: Group) -> Callable[[Any], Items]:
    return ItemWriter(group).items


def _held(found: Iterable[tuple[Group, Items]], out: LimitedWriter) -> Iterable[tuple[int, bytes]]:
    """Each tree in its order, with the patterns that it holds."""
    batches: dict[int, tuple[Group, list[Items]]] = {}
    for group, items in found:
        out.write(b"", len(items.names))
        batches.setdefault(id(group), (group, []))[1].append(items)
    rows = []
    for group, parts in batches.values():
        held = HeldPatterns(parts, len(group.reduced.weights))
        rows += [
            (tree, held, became) for tree, became in zip(group.trees, group.became, strict=True)
        ]
    return ((tree, held.items(became)) for tree, held, became in sorted(rows))
