"""The seeds, feedback, index and report of `bootstrap-extract`."""
