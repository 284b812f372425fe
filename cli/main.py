"""The entry point."""

import gc


def main() -> None:
    gc.disable()  # until the subcommand is loaded: imports make many objects and no garbage
    from orepipe.cli.process import run_command

    run_command()
