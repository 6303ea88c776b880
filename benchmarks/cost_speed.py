"""Time `docmap cost` against a plain `json.loads` of every line.

    python benchmarks/cost_speed.py LOG... [--megabytes 500]

Each log is repeated under new ids, in files of about 5 MB, until there is that much of it.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from timing import peak_megabytes, race, run

PLAIN = """
import json, pathlib, sys
for file in pathlib.Path(sys.argv[1]).iterdir():
    for line in file.open(encoding="utf-8"):
        json.loads(line)
"""
ID = re.compile(r'("(?:id|tool_use_id|response_id|compaction_response_id)": ?")')


def inflate(log: Path, folder: Path, megabytes: int) -> None:
    opening, rest = ID.sub(r"\1@@", log.read_text(encoding="utf-8")).split("\n", 1)
    repeats = 5_000_000 // len(rest.encode()) + 1
    for number in range(megabytes // 5):
        parts = [rest.replace("@@", f"{number}-{repeat}-") for repeat in range(repeats)]
        text = opening.replace("@@", f"{number}-") + "\n" + "".join(parts)
        (folder / f"{number}.jsonl").write_text(text, encoding="utf-8")


def measure(log: Path, megabytes: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        inflate(log, Path(folder), megabytes)
        command = [sys.executable, "-m", "docmap", "-C", folder, "cost", folder]
        jobs = {
            "cost": lambda _: run(*command),
            "plain": lambda _: run(sys.executable, "-c", PLAIN, folder),
        }
        cost, plain = race(jobs, 3).values()
        memory = peak_megabytes(*command)
    return (
        f"{log.name}: {cost:.2f} s against {plain:.2f} s, ratio {cost / plain:.2f}, {memory:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--megabytes", type=int, default=500)
    arguments = parser.parse_args()
    for log in arguments.logs:
        print(measure(log, arguments.megabytes), flush=True)


if __name__ == "__main__":
    main()
