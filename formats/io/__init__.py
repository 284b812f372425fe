"""Finds, opens and unpacks inputs, and writes files that appear whole."""
