"""Comparisons with the peers. Run `python -m benchmarks --help`."""
