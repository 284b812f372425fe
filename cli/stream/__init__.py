"""The ways in which `streamcompress` runs."""
