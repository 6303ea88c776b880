"""Where query sets are kept. Both `gate` and `init` need to know."""

import glob
import os

SETS_FOLDER = "gates"
BASELINE_SUFFIX = ".baseline.json"
YAML_SUFFIXES = (".yaml", ".yml", ".json")


def sets_under(folder: str) -> list[str]:
    found = glob.glob(os.path.join(glob.escape(folder), "**", "*.*"), recursive=True)
    return sorted(
        file
        for file in found
        if file.lower().endswith((*YAML_SUFFIXES, ".txt")) and not file.endswith(BASELINE_SUFFIX)
    )
