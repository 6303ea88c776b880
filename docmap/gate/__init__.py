"""Holding the map to figures: query sets for `gate`, and the checks of `check`."""
