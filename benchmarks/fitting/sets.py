"""Labelled sets. Each is a folder with `queries.jsonl`, and with `corpus/` or `source.json`.

A query has `kind`, `query` and `expect`: the right sections as `path`, `line` and `end`, or none
if the docs have no answer. It may have `terms`; and `answer`, a piece of the source, or else
`answer_at`, which gives that piece as `path`, `start` and `end`, counted in characters.

`source.json` names a GitHub `repo`, a `commit`, a `folder` in it and the `files` to take from it.
"""

import json
import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from docmap.index.records import Passage
from docmap.index.snapshot import Snapshot
from docmap.index.store import Request, Store
from docmap.scan.links import link_target

SETS = Path(__file__).parent.parent / "sets"
LINKS_PER_CORPUS = 60

Span = dict[str, Any]


class Case(NamedTuple):
    corpus: str
    kind: str
    query: str
    terms: str
    expect: list[Span]
    answer: str = ""
    ignore: tuple[Span, ...] = ()  # sections that count neither for nor against


class LabelledSet(NamedTuple):
    name: str
    root: Path  # a scratch copy of its corpus
    snapshot: Snapshot
    cases: list[Case]


def load(folder: Path, corpora: Path, scratch: Path) -> LabelledSet:
    """A corpus that is not in `corpora` yet is cloned into it."""
    root = scratch.resolve() / folder.name
    if (folder / "corpus").is_dir():
        shutil.copytree(folder / "corpus", root)
    else:
        source = json.loads((folder / "source.json").read_text(encoding="utf-8"))
        if not (corpora / folder.name).is_dir():
            _clone(source, corpora / folder.name)
        for name in source["files"]:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(corpora / folder.name / name, root / name)
    snapshot = Store(str(root)).fresh(Request())
    cases = [*_written_cases(folder, root), *_link_cases(folder.name, snapshot)]
    return LabelledSet(folder.name, root, snapshot, cases)


def within(passage: Passage, spans: list[Span] | tuple[Span, ...]) -> bool:
    line = passage.section_line
    return any(s["path"] == passage.path and s["line"] <= line <= s["end"] for s in spans)


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()


def _clone(source: dict[str, Any], target: Path) -> None:
    with tempfile.TemporaryDirectory() as clone:
        url = f"https://github.com/{source['repo']}"
        for command in (
            ["init", "--quiet"],
            ["fetch", "--quiet", "--depth=1", url, source["commit"]],
            ["-c", "core.autocrlf=false", "checkout", "--quiet", source["commit"]],
        ):
            subprocess.run(["git", *command], cwd=clone, check=True)
        draft = Path(clone, ".git", "corpus")  # so that a failure leaves no half of one behind
        for name in source["files"]:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path(clone, source["folder"], name), draft / name)
        shutil.move(draft, target)


def _written_cases(folder: Path, root: Path) -> Iterator[Case]:
    """Each query as typed, and again with its terms."""
    for line in (folder / "queries.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        answer = row.get("answer", "")
        if at := row.get("answer_at"):
            answer = (root / at["path"]).read_bytes().decode()[at["start"] : at["end"]]
        case = Case(folder.name, row["kind"], row["query"], "", row["expect"], answer)
        yield case
        if terms := row.get("terms"):
            yield case._replace(kind=f"{case.kind}+terms", terms=terms)


def _link_cases(name: str, snapshot: Snapshot) -> list[Case]:
    """The text of a link to a section is a short query for it, in its authors' own words."""
    outlines = {path: snapshot.outline(path) for path in snapshot.paths()}
    cases: dict[str, Case] = {}
    for path, outline in outlines.items():
        for link in outline.links:
            target = link_target(path, link.target)
            if not (target and target.anchor and len(link.text.encode()) >= 12):
                continue
            other = outlines.get(target.path) or outlines.get(f"{target.path}.md")
            named = [s for s in other.sections if s.anchor == target.anchor] if other else []
            if named and letters(named[0].title) not in letters(link.text):
                expect = {"path": other.asset.path, "line": named[0].line, "end": named[0].end_line}
                [here] = [s for s in outline.sections if s.line <= link.line <= s.end_line]
                ignore = {"path": path, "line": here.line, "end": here.end_line}
                case = cases.get(link.text) or Case(name, "link", link.text, "", [expect])
                cases[link.text] = case._replace(ignore=(*case.ignore, ignore))
    return random.Random(1).sample(list(cases.values()), min(len(cases), LINKS_PER_CORPUS))
