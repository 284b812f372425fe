"""Whole-process timings of orepipe beside its peers. See docs/benchmarks.md."""
