"""`orepipe treemine`: frequent subtrees."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import click

from orepipe.cli.command import subcommand
from orepipe.cli.options import COUNT, POSITIVE_COUNT, key_option, limit_option, threshold_options
from orepipe.cli.run import LimitedWriter, Run
from orepipe.cli.usage import only
from orepipe.formats.trees.forest import TREE_FORMATS, read_forest
from orepipe.formats.trees.patterns import (
    DrawingWriter,
    HeldPatterns,
    Items,
    ItemWriter,
    JsonlWriter,
    ZakiWriter,
)
from orepipe.miners.core.errors import DataError
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.trees.mining import Group, groups, mine
from orepipe.miners.trees.query import Query

WRITERS: dict[str, type[JsonlWriter | ZakiWriter | DrawingWriter]] = {
    "jsonl": JsonlWriter,
    "zaki": ZakiWriter,
    "tree": DrawingWriter,
}
ADVICE = "use a higher --min-support, --max-size, --closed, --maximal, --greedy or marks"


@subcommand(
    reads=TREE_FORMATS,
    writes=tuple(WRITERS),
    usage=[
        only("--min-group", "--by-root"),
        only("--per-tree", "--to jsonl"),
        only("--id-key", "--from jsonl"),
    ],
    results=rb'\{"labels":.*"support":|\{"id":"[^"]*","items":|.* - \d+\n',
    example="orepipe dom2trees samples/reviews --examples samples/reviews/examples.jsonl --lca |\n"
    "  orepipe treemine --by-root --maximal --min-support 80% --to tree",
)
@threshold_options(required=True, rows="trees")
@click.option(
    "--mark", multiple=True, metavar="LABEL", help="Mark the one node with this label in each tree."
)
@click.option("--min-size", type=COUNT, metavar="N", default=0, help="Least unmarked nodes.")
@click.option("--max-size", type=COUNT, metavar="N", help="Most unmarked nodes.")
@click.option("--closed", is_flag=True, help="Only those with no super-pattern of equal support.")
@click.option("--maximal", is_flag=True, help="Only those with no frequent super-pattern.")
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
@click.option("--per-tree", is_flag=True, help="Write a set for each tree: the patterns it holds.")
@key_option("id", "a tree's id", "id")
@limit_option
def treemine(
    run: Run,
    threshold: Threshold,
    mark: tuple[str, ...],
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
    query = Query(with_trees=per_tree, **options)
    forest, trees = read_forest(
        run.sources(), run.runner, mark_labels=mark, id_key=id_key, ids=per_tree
    )
    run.count("trees", len(trees))

    def too_small(label: str, size: int) -> None:
        cause = f"the group with the root {label}: it has {size} of {query.min_group} trees"
        run.skip(DataError(cause, "--min-group sets that number"))

    found = groups(forest, trees, threshold, query, too_small)
    writer = WRITERS[run.to]
    out = LimitedWriter(run, "patterns", limit, ADVICE, writer.end)
    if per_tree:
        for tree, held, distinct in sorted(_held(run, found, query, out), key=lambda row: row[0]):
            run.write(held.set_line(forest.ids[tree], distinct))
        return
    for group in found:
        for written in mine(group.reduced, query, run.runner, writer(group.reduced)):
            out.write(*written)


def _held(
    run: Run, found: Iterable[Group], query: Query, out: LimitedWriter
) -> Iterator[tuple[int, HeldPatterns, int]]:
    def counted(items: Items) -> Items:
        out.write(b"", len(items.names))
        return items

    for trees, became, reduced in found:
        batches = mine(reduced, query, run.runner, ItemWriter(reduced).items)
        held = HeldPatterns(map(counted, batches), len(reduced.weights))
        yield from ((tree, held, distinct) for tree, distinct in zip(trees, became, strict=True))
