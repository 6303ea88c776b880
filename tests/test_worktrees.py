"""A new worktree or clone starts from another's index, and answers as a fresh build would."""

import shutil

import pytest
from conftest import Repo

from docmap import DocMap

QUESTIONS = ("处方笺打印出来是歪的", "webhook retries", "walrus", "puffin", "改了配置咋没生效")


@pytest.fixture
def main(clinic):
    clinic.commit({"docs/ours.md": "# Ours\n\nThe walrus sleeps.\n", ".gitignore": "notes/\n"})
    clinic.write({"notes/mine.md": "# Mine\n\nThe puffin dives.\n"}).docs.build()
    return clinic.commit()


def worktree_of(main):
    main.git("worktree", "add", "--detach", main.root.parent / "worktree")
    return Repo(main.root.parent / "worktree")


def clone_of(main):
    main.git("clone", main.root, main.root.parent / "clone")
    return Repo(main.root.parent / "clone")


def docs_read_by_a_build(repo):
    totals = [0]
    repo.docs.build(lambda done, total: totals.append(total))
    return totals[-1]


def replies(repo):
    return [DocMap(repo.root).lookup(question) for question in QUESTIONS]


@pytest.mark.parametrize(
    "config", ["", "exclude: [docs/api/]\n", "synonyms: [[walrus, webhook]]\n"]
)
def test_a_worktree_answers_as_a_fresh_build_would(main, config):
    worktree = worktree_of(main).write({"docs/print.md": "# 打印\n\n歪了。", "docmap.yaml": config})
    (worktree.root / "docs/ours.md").rename(worktree.root / "docs/moved.md")
    seeded = replies(worktree)
    assert "docs/moved.md" in seeded[2].text
    assert "notes/mine.md" not in seeded[3].text
    for repo in (main, worktree):
        shutil.rmtree(repo.root / ".docmap")
    assert seeded == replies(worktree)


def test_only_the_docs_that_differ_are_read(main):
    assert docs_read_by_a_build(worktree_of(main).write({"docs/ours.md": "# Changed\n"})) == 1


def test_an_index_that_came_with_a_sibling_is_not_used(main):
    clone = clone_of(main)
    shutil.copytree(main.root / ".docmap", clone.root / ".docmap")
    assert docs_read_by_a_build(worktree_of(clone)) > 10


def test_a_damaged_sibling_is_passed_over(main):
    for file in main.root.glob(".docmap/index/*.store"):
        file.write_bytes(b"damaged")
    assert worktree_of(main).first("walrus") == "docs/ours.md#ours"


def test_a_clone_starts_from_the_cache_that_ci_names(main, tmp_path, monkeypatch):
    shutil.copytree(main.root / ".docmap", tmp_path / "cache")
    monkeypatch.setenv("DOCMAP_INDEX_FROM", str(tmp_path / "cache"))
    clone = clone_of(main).write({"docs/ours.md": "# Changed\n"})
    assert docs_read_by_a_build(clone) == 1
    assert "notes/mine.md" not in clone.mapped()


@pytest.mark.parametrize("place", ["clone/cache", "missing"])
def test_but_not_from_one_that_the_repo_could_bring(main, tmp_path, monkeypatch, place):
    clone = clone_of(main)
    shutil.copytree(main.root / ".docmap", clone.root / "cache")
    monkeypatch.setenv("DOCMAP_INDEX_FROM", str(tmp_path / place))
    assert docs_read_by_a_build(clone) > 10
