"""Options that several subcommands have, so that they read alike in each."""

import functools
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import click

from orepipe.miners.core import checks
from orepipe.miners.core.checks import DEFAULT_LIMIT
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.threshold import Threshold

Function = Callable[..., None]

EXISTING_FILE = click.Path(exists=True, dir_okay=False)


def usage_error(error: ArgumentError, ctx: click.Context | None = None) -> click.UsageError:
    """The library's message, with options in place of its keywords."""
    ctx = ctx or click.get_current_context()
    options = {param.name: max(param.opts, key=len) for param in ctx.command.params}

    def option(keyword: re.Match[str]) -> str:
        return options.get(keyword[1], "--" + keyword[1].replace("_", "-"))

    return click.UsageError(re.sub(r"`(\w+)`", option, str(error)), ctx)


class Checked(click.ParamType[Any]):
    """An option's value, held to one of the rules in `miners/core/checks.py`."""

    def __init__(self, rule: checks.Rule) -> None:
        self._rule = rule
        self.name = "share" if isinstance(rule, checks.Share) else "integer"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if self.name == "integer":
            value = click.INT.convert(value, param, ctx)
        try:
            return self._rule(value, (param and param.name) or "")
        except ArgumentError as error:
            raise usage_error(error, ctx) from None


COUNT = Checked(checks.COUNT)
POSITIVE_COUNT = Checked(checks.POSITIVE_COUNT)
SHARE = Checked(checks.SHARE)


def threshold_options(
    *, required: bool, rows: str = "rows", default: str = ""
) -> Callable[[Function], Function]:
    """--min-support and --min-count, passed on as one `threshold` (None if optional and absent)."""

    def decorate(function: Function) -> Function:
        @functools.wraps(function)
        def invoke(
            *args: Any, min_support: Fraction | None, min_count: int | None, **options: Any
        ) -> None:
            is_given = min_support is not None or min_count is not None
            threshold = Threshold.of(min_support, min_count) if required or is_given else None
            function(*args, threshold=threshold, **options)

        count = click.option(
            "--min-count",
            type=Checked(checks.MIN_COUNT),
            metavar="N",
            help=f"Least number of {rows}." + (f"  [default: {default}]" if default else ""),
        )
        support = click.option(
            "--min-support",
            type=Checked(checks.MIN_SUPPORT),
            help=f"Least share of the {rows}: 0.05 or 5%.",
        )
        return support(count(invoke))

    return decorate


limit_option = click.option(
    "--limit",
    type=Checked(checks.LIMIT),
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
