"""Analysing: conversations become figures, prices and advice."""
