"""Turns a wrapper into selectors that other tools can run."""
