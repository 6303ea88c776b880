"""What users stored with a release opens in this one.

Each archive in released/ holds a repo `before` and `after` that release's `init --hook` and
`gate --update-baseline` were run in it.
"""

import json
import tarfile
from pathlib import Path

import pytest
from conftest import Repo


@pytest.fixture(params=sorted(Path(__file__).with_name("released").iterdir()), ids=lambda p: p.name)
def released(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path)
    return Repo(tmp_path / "before"), Repo(tmp_path / "after")


def test_its_config_sets_baseline_and_shell_open(released):
    _, repo = released
    stored = repo.files()
    assert "docs/drafts/a.md" not in repo.mapped()
    assert json.loads(repo.run("check", "--json").stdout)["failures"] == []
    repo.run("gate")
    assert repo.files() == stored
    assert repo.docs.build().warnings == []
    assert repo.text("AGENTS.md").count("docmap:start") == 1


def test_its_baseline_still_catches_a_regression(released):
    _, repo = released
    repo.write({"docmap.yaml": ""})  # it held the synonym that one query depends on
    assert "小红单" in repo.run("gate", "gates/team.yaml", status=1).stdout
    (repo.root / "gates/team.yaml.baseline.json").unlink()
    assert "before" not in repo.run("gate", "gates/team.yaml", status=1).stdout


@pytest.mark.parametrize(
    "commands", [[], [["build"], ["init", "--hook"]]], ids=["at once", "later"]
)
def test_init_remove_undoes_it(released, commands):
    before, repo = released
    for command in [*commands, ["init", "--remove"]]:
        repo.run(*command)
    left = {name: data for name, data in repo.files().items() if not name.startswith("gates")}
    assert left == before.files()
    assert "gates/starter.yaml" not in repo.files()
