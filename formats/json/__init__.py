"""JSON Lines, and the scanner that reads plain records without the GIL."""
