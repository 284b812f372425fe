"""Documents of plain text."""
