"""Refuses options that would have no effect: those given twice, and those that a run ignores.

A subcommand lists its rules as `usage`, in the words of the command line:

    only("--min-confidence", "--emit rules")
    only("--rounds", "--max-docs, --ask")
    never("--extents, --no-edges", "--to dot|svg")

`--ask` holds if that option is given, and `--to dot|svg` if it has one of those values, be it by
default. A comma means "or". `--to` is the format that is written, and `--from` holds if any input
has the format, however these were chosen.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import click
from click.core import ParameterSource

# The values that an option has in effect, such as the formats of the inputs for --from.
Facts = Mapping[str, Callable[[], Iterable[str]]]


class Rule(NamedTuple):
    options: str
    conditions: str
    is_needed: bool
    advice: str


def only(options: str, conditions: str, advice: str = "") -> Rule:
    """Each of the options needs one of the conditions."""
    return Rule(options, conditions, True, advice)


def never(options: str, conditions: str, advice: str = "") -> Rule:
    """None of the options goes with any of the conditions."""
    return Rule(options, conditions, False, advice)


# For the subcommands that read sets.
SET_KEYS = [
    only("--id-key", "--from jsonl|csv|long|cross|table"),
    only("--items-key", "--from jsonl|csv|long"),
]


class StrictCommand(click.Command):
    """Click itself keeps the last value of a repeated option, and drops the others."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        given = self.make_parser(ctx).parse_args(list(args))[2]
        rest = super().parse_args(ctx, args)
        for option in given:
            takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if takes_one and given.count(option) > 1 and not ctx.resilient_parsing:
                ctx.fail(f"{option.opts[-1]} can be given only once")
        return rest


def check_usage(rules: Sequence[Rule], facts: Facts) -> None:
    ctx = click.get_current_context()
    names = {flag: str(param.name) for param in ctx.command.params for flag in param.opts}

    def holding(terms: str, if_unknown: bool = False) -> str | None:
        """The first term that holds, with the value that it has."""
        for term in terms.split(", "):
            flag, _, wanted = term.partition(" ")
            if not wanted:
                if ctx.get_parameter_source(names[flag]) is ParameterSource.COMMANDLINE:
                    return flag
                continue
            value = None
            for value in facts[flag]() if flag in facts else [str(ctx.params[names[flag]])]:
                if value in wanted.split("|"):
                    return f"{flag} {value}"
            if value is None and if_unknown:  # as for the formats of an empty folder
                return term
        return None

    for options, conditions, is_needed, advice in rules:
        if (option := holding(options)) is None:
            continue
        condition = holding(conditions, if_unknown=is_needed)
        if is_needed and not condition:
            verb = "needs" if conditions.split()[-1].startswith("-") else "is only for"
            fault = f"{option} {verb} {conditions.replace(', ', ' or ')}"
        elif condition and not is_needed:
            fault = f"{option} does not go with {condition}"
        else:
            continue
        ctx.fail(f"{fault}; {advice}" if advice else fault)
