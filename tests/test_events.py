"""A process that keeps asking goes by the kernel's events, and is still never stale."""

import errno
import os
import random
import shutil
import sys
import time

import pytest
from conftest import call, converse

from docmap import DocMap
from docmap.index import store

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the disk is compared")


@pytest.fixture
def comparisons(monkeypatch):
    """Grows by one each time that the disk is compared with the index."""
    made, describes = [], store.describes
    monkeypatch.setattr(store, "describes", lambda *given: made.append(1) or describes(*given))
    return made


@pytest.fixture
def watched(repo, comparisons):
    repo.commit({"docs/a.md": "# A\n\nwalrus\n", "docs/deep/b.md": "# B\n", "src/main.py": ""})
    wait_until_trusted(repo, comparisons)
    return repo


def wait_until_trusted(repo, comparisons):
    repo.docs.cards()
    for _ in range(50):
        comparisons.clear()
        repo.docs.cards()
        if not comparisons:
            return
        time.sleep(0.01)
    pytest.skip("this file system's events are not trusted")


def texts(docs):
    return {card.path: docs.read(card.path).text for card in docs.cards()}


def test_source_files_come_and_go_unseen(watched, comparisons):
    watched.write({"src/new.py": "", "docs/plot.py": "", "src/main.py": "pass"})
    (watched.root / "src/new.py").unlink()
    assert watched.first("walrus") == "docs/a.md#a"
    assert comparisons == []


def replace_the_folder(root):
    (root / "docs").rename(root.parent / "away")
    (root / "docs").mkdir()
    (root / "docs/a.md").write_text("puffin")


def replace_the_root(root):
    root.rename(root.parent / "away")
    shutil.copytree(root.parent / "away", root)
    (root / "docs/a.md").write_text("puffin")


def write_through_a_hard_link(root):
    os.link(root / "docs/a.md", root.parent / "other.md")
    (root.parent / "other.md").write_text("puffin")


def save_by_renaming(root):
    (root / "docs/.a.swp").write_text("puffin")
    (root / "docs/.a.swp").replace(root / "docs/a.md")


def overflow_the_queue(root):
    with open("/proc/sys/fs/inotify/max_queued_events") as file:
        most = int(file.read())
    if most > 100_000:
        pytest.skip("the queue is too long to fill")
    (root / "src/0.py").touch()
    for number in range(most // 2 + 1):
        (root / f"src/{number}.py").rename(root / f"src/{number + 1}.py")
    (root / "docs/a.md").write_text("puffin")


@pytest.mark.parametrize(
    "change",
    [
        replace_the_folder,
        replace_the_root,
        write_through_a_hard_link,
        save_by_renaming,
        overflow_the_queue,
    ],
)
def test_a_change_is_seen_and_so_is_the_next(watched, comparisons, change):
    change(watched.root)
    assert watched.docs.read("docs/a.md").text == "puffin"
    wait_until_trusted(watched, comparisons)
    assert watched.write({"docs/a.md": "gibbon"}).docs.read("docs/a.md").text == "gibbon"


@pytest.mark.parametrize(
    "files",
    [
        {"docmap.yaml": "exclude: [docs/deep/]\n"},
        {"docs/.gitignore": "new.md\n", "docs/new.md": "# New\n"},
        {"src/new/deeper/c.md": "# C\n"},
        {"src/openapi.yaml": "openapi: 3.0.0\ninfo: {title: Pets}\npaths: {/pets: {get: {}}}\n"},
    ],
)
def test_the_list_of_docs_follows(watched, tmp_path, files):
    shutil.copytree(watched.write(files).root, tmp_path / "copy")
    assert texts(watched.docs) == texts(DocMap(tmp_path / "copy"))


def test_at_the_limit_of_watches_the_disk_is_compared(watched, comparisons, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "no more watches")

    monkeypatch.setattr("inotify_simple.INotify.add_watch", refuse)
    for animal in ("badger", "ferret", "gibbon"):
        watched.write({"new/c.md": animal})
        assert [watched.docs.read("new/c.md").text for _ in range(3)] == [animal] * 3
        time.sleep(0.03)


def test_each_call_to_the_server_sees_the_edit_just_before_it(repo):
    repo.write({f"docs/{number}.md": "first" for number in range(3)})
    chance = random.Random(1)

    async def talk(client):
        for number in range(40):
            name, text = f"docs/{chance.randrange(5)}.md", f"edit {number:02}"
            repo.write({name: text})
            for _ in range(chance.randrange(1, 5)):
                assert text in await call(client, "read", ref=name)
                time.sleep(chance.choice([0, 0, 0.03]))

    converse(repo, talk)


def test_the_server_indexes_before_it_is_asked(repo):
    async def talk(_):
        for _ in range(300):
            if list(repo.root.glob(".docmap/index/*.store")):
                return
            time.sleep(0.05)
        raise AssertionError("nothing was indexed")

    converse(repo.write({"a.md": "walrus"}), talk)
