"""A reader for each format other than Markdown. `formats.py` says which files each one gets."""
