"""Which folder the server and the finish hook map, when an agent starts them."""

import os
import subprocess

import pytest
from conftest import DOCMAP, Repo, call, converse

DOC = {"docs/a.md": "# Animals\n\nThe walrus sleeps.\n"}


def a_home_folder(home, tmp_path):
    return Repo(home).write(DOC)


def a_home_folder_under_git(home, tmp_path):
    return Repo(home).commit(DOC)


def a_folder_of_repos(home, tmp_path):
    for name in ("one", "two"):
        Repo(tmp_path / name).commit(DOC)
    return Repo(tmp_path)


@pytest.mark.parametrize("make", [a_home_folder, a_home_folder_under_git, a_folder_of_repos])
def test_what_is_no_project_is_not_mapped_unasked(make, home, tmp_path):
    folder = make(home, tmp_path)
    before = folder.files()

    async def talk(client):
        assert "is not mapped" in await call(client, "lookup", error=True, query="walrus")

    converse(folder, talk)
    assert "is not mapped" in folder.run("build", "--hook").stderr
    assert folder.files() == before
    assert not (folder.root / ".docmap").exists()
    folder.run("-C", folder.root, "build", "--hook")
    assert "docmap:start" in folder.text("AGENTS.md")


def hook(project, cwd):
    project.run("build", "--hook", cwd=cwd, env=os.environ | {"CLAUDE_PROJECT_DIR": project.root})


def test_the_hook_builds_the_project_wherever_the_agent_has_gone(repo, tmp_path):
    other = Repo(tmp_path / "other").commit(DOC)
    hook(repo.commit(DOC), other.root)
    assert "AGENTS.md" in repo.files()
    assert "AGENTS.md" not in other.files()


def test_but_in_a_worktree_it_builds_the_worktree(repo, tmp_path):
    repo.commit(DOC).git("worktree", "add", tmp_path / "tree")
    hook(repo, tmp_path / "tree/docs")
    assert (tmp_path / "tree/AGENTS.md").exists()
    assert "AGENTS.md" not in repo.files()


@pytest.mark.parametrize("is_named", [True, False])
def test_the_hook_exits_0_from_a_deleted_folder(repo, tmp_path, is_named):
    (gone := tmp_path / "gone").mkdir()
    variables = {"CLAUDE_PROJECT_DIR": str(repo.commit(DOC).root)} if is_named else {}
    done = subprocess.run(
        [*DOCMAP, "build", "--hook"],
        cwd=gone,
        preexec_fn=gone.rmdir,
        env=os.environ | variables,
        capture_output=True,
    )
    assert (done.returncode, done.stdout) == (0, b"")
    assert ("AGENTS.md" in repo.files()) == is_named


def test_an_unexpanded_variable_does_not_stop_the_server(repo):
    async def talk(client):
        assert "walrus sleeps" in await call(client, "lookup", query="walrus")

    converse(repo.commit(DOC), talk, arguments=["-C", "${workspaceFolder}", "mcp"])
