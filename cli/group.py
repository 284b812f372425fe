"""Finds the subcommands, and lists them by the job that they do."""

import gc
import os
from importlib import import_module
from typing import Any

import click

from orepipe.cli import commands

# The first line of each help is repeated here, so that the list imports no subcommand.
JOBS = {
    "Extract data from web pages": {
        "wrapper-suggest": "Suggest the fields of a site's pages, with no examples.",
        "wrapper-learn": "Learn a wrapper from the values that you copied from a few pages.",
        "wrapper-apply": "Read the fields of each page, or of each item on a list page.",
    },
    "Find the structure that trees share": {
        "dom2trees": "Turn pages, JSON, treebanks, Python or links into trees.",
        "treemine": "Find the ordered subtrees that are embedded in many trees.",
    },
    "Find what goes together in baskets, tables and logs": {
        "rules": "Find association rules: rows that hold these items tend to hold that one too.",
        "itemsets": "Find the sets of items that come together most often, or that changed most.",
        "streamcompress": "Summarise the frequent itemsets of a file or an endless stream.",
        "fca-lattice": "Build the concept lattice of objects and their attributes, "
        "and write or draw it.",
    },
    "Learn from mail and text": {
        "mail-links": "Link mails, issues or commits to the source files that they discuss.",
        "bootstrap-extract": "Find new pairs that are related as a few seed pairs are.",
        "word-features": "Describe each word by the contexts in which it occurs, for "
        "thesaurus-extend.",
        "thesaurus-extend": "Propose labels for the words that a thesaurus lacks, and say why.",
    },
}


class Subcommands(click.Group):
    """Imports only the subcommand that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(
            file.removesuffix(".py").replace("_", "-")
            for file in os.listdir(commands.__path__[0])
            if file.endswith(".py") and not file.startswith("_")
        )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        function = cmd_name.replace("-", "_")
        module = import_module(f"{commands.__name__}.{function}")
        gc.freeze()
        gc.enable()  # `main` has kept it off for the imports
        return getattr(module, function)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            from difflib import get_close_matches

            given, names = args[0], self.list_commands(ctx)
            near = [name for name in names if given.lower() in name]
            near = near or get_close_matches(given.lower(), names, cutoff=0.5, n=1)
            offer = f" Did you mean {' or '.join(near)}?" if near else ""
            raise click.UsageError(f"No such command {given!r}.{offer}", ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for job, summaries in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), text) for name, text in summaries.items()])


@click.group(
    cls=Subcommands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExample:\n  orepipe dom2trees samples/reviews | "
    "orepipe treemine --min-support 100% --max-size 3",
)
@click.version_option(package_name="orepipe")
def orepipe() -> None:
    """Find structure in web pages, transactions, tables, mail and text.

    The subcommands read and write JSONL, so they chain in pipelines.
    """
