"""Why a lattice is too large, and which options mend it. Every figure is counted on the data."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from fractions import Fraction
from shlex import quote

from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.lattice import unordered
from orepipe.miners.concepts.pruning import Pruning
from orepipe.miners.core.errors import LimitError
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.tables.cells import is_mark

# About as many concepts as a person takes in at once.
READABLE = 50
MANY_VALUES = 10
NAMED_COLUMNS = 4
STABILITIES = ("0.9999", "0.999", "0.99", "0.95", "0.9", "0.8", "0.7", "0.5")
# No trial goes on past this many concepts.
MAX_COUNTED = 200_000

_NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?|NA|\?|")


def some_supports(
    context: Context, pruning: Pruning, runner: Runner, most: int, limit: int = 0
) -> list[int]:
    """Those of all concepts, or of more than `most`."""
    supports: list[int] = []
    for batch in unordered(context, pruning, runner, limit):
        supports += batch.supports
        if len(supports) > most:
            break
    return supports


def advice(context: Context, pruning: Pruning, runner: Runner, room: int) -> str:
    """How to come to a diagram that can be read, or at least to one of `room` concepts."""
    offers = ", ".join(_prunings(context, pruning, runner))
    prune = f"prune the lattice: {offers or 'raise --min-attributes or --min-introduced'}"
    why = cause(context, pruning, runner, room)
    return f"{why}; or {prune}" if why else prune


def cause(context: Context, pruning: Pruning, runner: Runner, room: int = MAX_COUNTED // 2) -> str:
    """The columns of a table that are to blame, with the remedy. It is empty for other input."""
    values = {column: len(attributes) for column, attributes in context.origins.items()}
    # The columns of the required attributes must stay.
    needed = [name for name in values if set(pruning.required).intersection(context.origins[name])]
    others = [column for column in values if column not in needed]

    def size(columns: Collection[str], most: int) -> int:
        kept = sorted(at for column in columns for at in context.origins[column])
        narrower = replace(pruning, required=tuple(map(kept.index, pruning.required)))
        return _size(context.only(kept), narrower, runner, most)

    wide = [name for name in others if values[name] > MANY_VALUES]
    wide.sort(key=lambda name: -values[name])
    listed = ", ".join(f"{name} ({values[name]:,} values)" for name in wide[:NAMED_COLUMNS])
    listed += f" and {len(wide) - NAMED_COLUMNS} more" * (len(wide) > NAMED_COLUMNS)
    ranges = _ranges(context, wide)
    if 0 < len(wide) < len(values):
        left = size(values.keys() - wide, room)
        if left <= room and size(values, 2 * left) > 2 * left:
            option = f"--ignore {quote(','.join(wide))}{_as_table(context, values.keys() - wide)}"
            return f"most come from {listed}: {option} leaves {left:,}{ranges}"
    chosen, left = needed, 0
    for column in (name for name in others if name not in wide):
        if (more := size([*chosen, column], READABLE)) > READABLE:
            break
        chosen, left = [*chosen, column], more
    if left and len(chosen) < len(values):
        return (
            f"the table's {len(values):,} columns combine in many ways: "
            f"--columns {quote(','.join(chosen))}{_as_table(context, chosen)} leaves {left:,}"
        )
    return listed and f"many values stand in {listed}: --ignore leaves a column out{ranges}"


def _as_table(context: Context, columns: Collection[str]) -> str:
    """By themselves, columns of marks would be read as a cross table."""
    names = ((name, context.attributes[at]) for name in columns for at in context.origins[name])
    are_marks = all(it != name and is_mark(it.removeprefix(f"{name}=")) for name, it in names)
    return " --from table" * are_marks


def _ranges(context: Context, columns: list[str]) -> str:
    """The offer of a scale, if one of the columns has an attribute for each number."""
    for column in columns:
        names = (context.attributes[at] for at in context.origins[column])
        if all(_NUMBER.fullmatch(name.removeprefix(f"{column}=")) for name in names):
            return f", and --scale {quote(f'{column}=bins:3')} puts numbers into ranges"
    return ""


def _prunings(context: Context, pruning: Pruning, runner: Runner) -> Iterator[str]:
    # Stability is not tested here, since the search for a few stable concepts can be long.
    iceberg = replace(pruning, min_stability=Pruning.min_stability)
    while len(supports := some_supports(context, iceberg, runner, READABLE)) > READABLE:
        iceberg = replace(iceberg, min_count=sorted(supports)[-READABLE - 1] + 1)
    introduced = pruning.min_introduced + 1
    offers = {
        f"--min-count {iceberg.min_count}": replace(pruning, min_count=iceberg.min_count),
        "--aoc": replace(pruning, aoc=True),
        f"--min-introduced {introduced}": replace(pruning, min_introduced=introduced),
    }
    for option, other in offers.items():
        if 1 < (left := _size(context, other, runner, 2 * READABLE)) <= 2 * READABLE:
            yield f"{option} leaves {left}"
    best = ""
    for least in STABILITIES:
        left = _size(context, replace(pruning, min_stability=Fraction(least)), runner, READABLE)
        if left > READABLE or Fraction(least) <= pruning.min_stability:
            break
        # The top and the bottom alone show nothing.
        best = f"--min-stability {least} leaves {left}" if left > 2 else ""
    yield from filter(None, [best])


def _size(context: Context, pruning: Pruning, runner: Runner, most: int) -> int:
    try:
        return len(some_supports(context, pruning, runner, most, MAX_COUNTED))
    except LimitError:
        return most + 1
