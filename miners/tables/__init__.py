"""From the columns of a table, be it a file or a data frame, to sets of items."""
