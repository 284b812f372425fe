"""The `orepipe` command: options, progress, and errors as exit codes."""
