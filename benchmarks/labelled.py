"""Labelled query sets: folders that hold `queries.jsonl`, and `corpus/` or `corpus.tar.xz`.

A query has `kind`, `query` and `expect`: the right sections as `path`, `line` and `end`, or none if
the docs have no answer. It may have `terms`, `answer` (a span of the source) and `ignore`.
"""

import json
import shutil
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from docmap.index.records import Entry


class Case(NamedTuple):
    corpus: str
    kind: str
    query: str
    terms: str
    expect: list[dict[str, Any]]
    ignore: list[dict[str, Any]]
    answer: str


def unpack(folder: Path, target: Path) -> Path:
    if (folder / "corpus").is_dir():
        shutil.copytree(folder / "corpus", target)
    else:
        with tarfile.open(folder / "corpus.tar.xz") as archive:
            archive.extractall(target, filter="data")
    return target


def cases(folder: Path) -> Iterator[Case]:
    """Each query as typed, and again with its terms."""
    for line in (folder / "queries.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        for terms in dict.fromkeys(["", row.get("terms", "")]):
            kind = row["kind"] + "+terms" * bool(terms)
            labels = row["expect"], row.get("ignore", []), row.get("answer", "")
            yield Case(folder.name, kind, row["query"], terms, *labels)


def within(entry: Entry, spans: list[dict[str, Any]]) -> bool:
    return any(
        s["path"] == entry.path and s["line"] <= entry.section_line <= s["end"] for s in spans
    )
