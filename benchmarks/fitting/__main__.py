"""Fit docmap's weights to the sets in benchmarks/sets, and write them to weights.json."""

import argparse
import json
import tempfile
from pathlib import Path

from docmap.lookup.weights import WEIGHTS_FILE
from fitting.scores import mark, summary
from fitting.sets import SETS, load
from fitting.weights import fit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="a folder for each set's docs")
    parser.add_argument(
        "--left-out",
        action="store_true",
        help="write nothing; score each set with weights fitted to the others",
    )
    arguments = parser.parse_args()
    arguments.corpora.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        folders = sorted(folder for folder in SETS.iterdir() if folder.is_dir())
        sets = [load(folder, arguments.corpora, Path(scratch)) for folder in folders]
        marks = []
        if not arguments.left_out:
            text = json.dumps(fit(sets), indent=2) + "\n"
            Path(WEIGHTS_FILE).write_text(text, encoding="utf-8")
        for labelled in sets:
            if arguments.left_out:
                fit([other for other in sets if other is not labelled])
            marks += (own := mark(labelled))
            print(f"{labelled.name}\n{summary(own)}\n", flush=True)
        print(f"All\n{summary(marks)}")


main()
