"""One module per subcommand: `a_b.py` defines `a_b`, which runs as `orepipe a-b`."""
