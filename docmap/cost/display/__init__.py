"""Showing: the figures as tables of text, and as a page with charts."""
