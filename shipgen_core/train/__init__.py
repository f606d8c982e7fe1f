"""Data sets and training. Only `fit` and `optimiser` need torch."""
