"""Judging the links in the docs, as each site's own generator would."""
