"""Fitting the weights to labelled sets. `make fit` runs it."""
