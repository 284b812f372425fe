"""What every family of miners builds on: flat arrays, hashing, row indexes, checks and errors."""
