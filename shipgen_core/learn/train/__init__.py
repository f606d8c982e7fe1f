"""Data sets and training. Only `fit` needs torch."""
