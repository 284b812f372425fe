"""JSON in the scripts of a page, as a source of values. No script is ever run."""
