"""Options that several subcommands have, so that they read alike in each."""

import functools
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import click

from orepipe.miners.threshold import Threshold, exact_share

Function = Callable[..., None]

DEFAULT_LIMIT = 20_000_000
EXISTING_FILE = click.Path(exists=True, dir_okay=False)

_SHARE = re.compile(r"\s*(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?\s*%?\s*")


class Whole(click.ParamType[int]):
    """As `click.IntRange`, which would clutter the help with bounds that nobody meets."""

    name = "integer"

    def __init__(self, least: int, most: int | None = None) -> None:
        self._range = click.IntRange(least, most)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self._range.convert(click.INT.convert(value, param, ctx), param, ctx)


COUNT = Whole(0, 2**31 - 1)
POSITIVE_COUNT = Whole(1, 2**31 - 1)


class Share(click.ParamType[Fraction]):
    """`0.05` or `5%`, as an exact fraction from 0 to 1."""

    name = "share"

    def __init__(self, *, zero: bool = True, count_option: str | None = None) -> None:
        self._zero = zero
        self._count_option = count_option

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not isinstance(value, Fraction) and not _SHARE.fullmatch(str(value)):
            self.fail(f"{value!r} is not a share such as 0.05 or 5%", param, ctx)
        share = exact_share(value)
        if share > 1:
            offers = [f"{value}%"] if share <= 100 and "%" not in str(value) else []
            if self._count_option and share.denominator == 1 and "%" not in str(value):
                offers.append(f"{self._count_option} {share}")
            offer = f"; did you mean {' or '.join(offers)}?" if offers else ""
            self.fail(f"{value} is more than the whole{offer}", param, ctx)
        if share == 0 and not self._zero:
            self.fail("it must be above 0", param, ctx)
        return share


def threshold_options(*, required: bool, rows: str = "rows") -> Callable[[Function], Function]:
    """--min-support and --min-count, passed on as one `threshold` (None if optional and absent)."""

    def decorate(function: Function) -> Function:
        @functools.wraps(function)
        def invoke(
            *args: Any, min_support: Fraction | None, min_count: int | None, **options: Any
        ) -> None:
            given = (min_support is not None) + (min_count is not None)
            if given == 2 or (required and not given):
                raise click.UsageError("give either --min-support (such as 5%) or --min-count")
            threshold = Threshold.of(min_support, min_count) if given else None
            function(*args, threshold=threshold, **options)

        count = click.option(
            "--min-count", type=Whole(1), metavar="N", help=f"Least number of {rows}."
        )
        support = click.option(
            "--min-support",
            type=Share(zero=False, count_option="--min-count"),
            help=f"Least share of the {rows}: 0.05 or 5%.",
        )
        return support(count(invoke))

    return decorate


limit_option = click.option(
    "--limit",
    type=Whole(0),
    metavar="N",
    default=DEFAULT_LIMIT,
    help=f"Fail after this many results; 0 for no limit.  [default: {DEFAULT_LIMIT:,}]",
)


def key_option(name: str, holds: str, default: str | None = None) -> Callable[[Function], Function]:
    """--id-key, --items-key or --text-key, for reading other people's files as they are."""
    return click.option(
        f"--{name}-key",
        metavar="KEY",
        default=default,
        help=f"The key that holds {holds}.  [default: {default or name}]",
    )
