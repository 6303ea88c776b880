"""Small, model-written repos of awkward Markdown, each with its right outline and first hits.

They are kept in an archive so that git and editors leave their encodings and line ends alone.
"""

import json
import tarfile
from pathlib import Path

import pytest
from conftest import Repo

ARCHIVE = Path(__file__).with_name("markdown-cases.tar.xz")
with tarfile.open(ARCHIVE) as listing:
    NAMES = sorted(
        Path(name).parent.name for name in listing.getnames() if name.endswith("case.json")
    )


def unpack(name, target):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(
            target, [m for m in archive if Path(m.name).parts[:1] == (name,)], filter="data"
        )
    for file in target.rglob("dot-gitignore"):
        file.rename(file.with_name(".gitignore"))
    return Repo(target / name / "repo"), json.loads((target / name / "case.json").read_bytes())


def assert_holds(repo, case):
    repo.docs.build()
    cards = {card.path: card for card in repo.docs.cards()}
    for path, outline in case.get("outline", {}).items():
        assert [
            [s.line, s.level, s.title, s.anchor] for s in cards[path].sections if s.level
        ] == outline
    assert cards.keys().isdisjoint(case.get("absent", []))
    for lookup in case.get("lookups", []):
        hit = repo.docs.lookup(lookup["query"]).hits[0]
        assert (hit.path, hit.line) == (lookup["path"], lookup["line"] or hit.line), lookup["query"]


def test_none_is_missing():
    assert len(NAMES) == 47


@pytest.mark.parametrize("name", NAMES)
def test_case(name, tmp_path):
    assert_holds(*unpack(name, tmp_path))


def test_ignore_rules_hold_in_a_repository_too(tmp_path):
    repo, case = unpack("gitignore-negation-and-bad-lines", tmp_path)
    repo.git("init")
    assert_holds(repo, case)
