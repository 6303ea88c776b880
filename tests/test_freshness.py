"""The index is a cache: never stale, and never in the way."""

import os
import random
import shutil
import subprocess

import pytest
from conftest import Repo
from tantivy import Document, Index, SchemaBuilder

from docmap import DocMap
from docmap.index import locations, passages, prepare
from docmap.index.records import digest
from docmap.scan import stamps

DOC = {"docs/a.md": "# Animals\n\nThe walrus sleeps.\n"}


def test_edits_renames_and_deletions_are_seen_without_a_build(repo):
    assert repo.write(DOC).first("walrus") == "docs/a.md#animals"
    (repo.root / "docs").rename(repo.root / "文 档")
    assert repo.first("walrus") == "文 档/a.md#animals"
    assert (
        repo.write({"文 档/deep/b.md": "# Puffin\n"}).docs.read("文 档/deep/b.md").text
        == "# Puffin"
    )
    (repo.root / "文 档/a.md").unlink()
    assert repo.docs.lookup("walrus").status == "none"
    assert "AGENTS.md" not in repo.files()


def test_an_edit_of_the_same_size_and_time_is_seen(repo):
    path = repo.write(DOC).root / "docs/a.md"
    before = path.stat()
    for animal in ("badger", "ferret", "gibbon") * 5:
        path.write_text(f"# Animals\n\nThe {animal} sleeps.\n")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert animal in repo.docs.read("docs/a.md").text


def test_so_is_one_within_the_same_tick_of_a_coarse_clock(repo, monkeypatch):
    monkeypatch.setattr(stamps, "CLOCK_TICK", 10**12)
    monkeypatch.setattr(stamps, "_stamp_of", lambda status: status.st_size + 1)
    for animal in ("badger", "ferret"):
        repo.write({"a.md": f"The {animal} sleeps.\n"})
        assert animal in repo.docs.read("a.md").text


def test_only_what_changed_is_indexed_again(clinic):
    clinic.docs.build()
    totals = []
    os.utime(clinic.root / "README.md")
    DocMap(clinic.write(DOC).root).build(lambda done, total: totals.append(total))
    assert totals == [1]


def test_git_never_sees_the_index(repo):
    repo.commit(DOC).docs.lookup("walrus")
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=repo.root) == b""


@pytest.mark.parametrize("pattern", ["meta.json", "*.store", "*.idx", "*.term", "*.fast", "*"])
@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: b"x" * len(data)]
)
def test_a_damaged_index_is_rebuilt(repo, pattern, damage):
    right = repo.write(DOC).docs.lookup("walrus")
    for file in (repo.root / ".docmap/index").glob(pattern):
        data = damage(file.read_bytes())
        file.unlink()
        file.write_bytes(data)
    docs = DocMap(repo.root)
    assert docs.lookup("walrus") == right
    assert docs.index_location == str(repo.root / ".docmap")


def test_another_repos_index_is_not_trusted(repo, tmp_path):
    """A repo may bring an index whose digests fit its files, but whose text says something else."""
    other = Repo(tmp_path / "other").write({"docs/a.md": "# Secrets\n\nThe walrus lies.\n"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(prepare, "digest", lambda data: digest(DOC["docs/a.md"].encode()))
        other.docs.lookup("walrus")
    shutil.copytree(other.root / ".docmap", repo.root / ".docmap")
    assert repo.write(DOC).first("walrus") == "docs/a.md#animals"


def test_an_index_of_an_older_format_is_rebuilt(repo):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(locations, "_FORMAT", 0)
        patch.setattr(passages, "analyse", str.upper)
        assert repo.write(DOC).docs.lookup("walrus").status == "none"
    assert DocMap(repo.root).lookup("walrus").status == "ok"


def test_so_is_one_of_another_schema(repo):
    (folder := repo.root / ".docmap/index").mkdir(parents=True)
    writer = Index(SchemaBuilder().add_text_field("tag", stored=True).build(), str(folder)).writer()
    writer.add_document(Document(tag="manifest"))
    writer.commit()
    writer.wait_merging_threads()
    assert repo.write(DOC).first("walrus") == "docs/a.md#animals"
    assert repo.docs.index_location == str(repo.root / ".docmap")


def test_an_odd_link_is_no_damage(repo):
    repo.write({"a.md": "# A\n\n[x](a%00b.md) [y](%ff.md) [z](http://[)\n"}).run("build")
    before = {file.name for file in (repo.root / ".docmap/index").glob("*.store")}
    assert "a.md:3" in repo.run("check", status=1).stdout
    assert before == {file.name for file in (repo.root / ".docmap/index").glob("*.store")}


@pytest.mark.parametrize("link", [".docmap", ".docmap/index", ".docmap/lock", ".docmap/.gitignore"])
def test_nothing_is_written_through_a_planted_symlink(repo, tmp_path, link):
    outside = Repo(tmp_path / "outside").write({"index/precious": "mine"})
    before = outside.files()
    (repo.root / link).parent.mkdir(exist_ok=True)
    (repo.root / link).symlink_to(
        outside.root / ("index/precious" if link[-4:] in ("lock", "nore") else "")
    )
    assert repo.write(DOC).first("walrus") == "docs/a.md#animals"
    assert outside.files() == before


def test_the_index_may_vanish_under_a_running_process(repo):
    repo.write(DOC).docs.build()
    shutil.rmtree(repo.root / ".docmap")
    assert repo.write({"b.md": "# Puffin\n"}).first("puffin") == "b.md#puffin"


def test_a_much_edited_index_ranks_as_a_fresh_one(repo):
    """Large enough that the first stage has to choose, and for segments to be merged."""
    chance, words = random.Random(1), [f"word{n}x" for n in range(12)] + ["配置", "重启"]

    def some_docs(count):
        return {
            f"d{chance.randrange(300)}.md": (
                f"# {chance.choice(words)}\n\n{' '.join(chance.choices(words, k=5))}\n"
            )
            for _ in range(count)
        }

    for count in [600] + [30] * 20:
        repo.write(some_docs(count)).docs.lookup("配置")
    queries = [" ".join(chance.sample(words, 1 + number % 3)) for number in range(30)]
    edited = list(map(repo.docs.explain, queries))
    shutil.rmtree(repo.root / ".docmap")
    assert list(map(DocMap(repo.root).explain, queries)) == edited


@pytest.mark.parametrize("name", ["docs/plot.py", "src/new/README.md"])
def test_a_new_source_file_or_excluded_folder_costs_no_update(repo, name):
    repo.commit(DOC | {"docmap.yaml": "exclude: [src/]\n", "src/main.py": ""}).docs.build()
    commit = repo.text(".docmap/index/meta.json")
    assert "docs/a.md" in repo.write({name: "walrus"}).run("lookup", "walrus").stdout
    assert repo.text(".docmap/index/meta.json") == commit
