"""Layer 1."""

import json
import re
import stat

import pytest
from conftest import Repo

START, END = "<!-- docmap:start -->", "<!-- docmap:end -->"
DOC = {"docs/deploy.md": "# Deploying\n\nShip on Tuesdays.\n"}


def block(text):
    return text[text.index(START) : text.index(END) + len(END)]


def test_it_guides_and_is_stable(repo):
    repo.write(DOC | {"notes.local.md": "# Mine\n"}).docs.build()
    shell, written = repo.text("AGENTS.md"), (repo.root / "AGENTS.md").stat().st_mtime_ns
    assert all(words in shell for words in ("Deploying", "docs/", "--terms", "grep", "commit"))
    assert "Mine" not in shell
    assert "AGENTS" not in shell
    assert (
        not repo.write({"docs/deploy.md": "# Deploying\n\n## New\n\nOther.\n"})
        .docs.build()
        .shell_changed
    )
    assert (repo.root / "AGENTS.md").stat().st_mtime_ns == written
    assert "AGENTS.md" not in repo.docs.lookup("docmap lookup").text


def test_it_is_chinese_when_most_titles_are(shared_clinic):
    assert not shared_clinic.docs.build().shell_changed
    assert "文档地图" in shared_clinic.text("AGENTS.md")


@pytest.mark.parametrize("budget", [600, 2000])
def test_a_large_tree_is_folded_to_its_useful_topics(repo, budget):
    files = {f"packages/p{n % 40}/tests/fixtures/case{n}.md": f"# Case {n}\n" for n in range(600)}
    files |= {"docs/billing.md": "# Billing\n", "docs/billing.zh.md": "# 计费\n"}
    repo.write(files | {"docmap.yaml": f"budgets: {{shell: {budget}}}"}).docs.build()
    shell = block(repo.text("AGENTS.md"))
    assert len(shell) <= budget
    assert "Billing" in shell
    assert "计费" not in shell


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_users_bytes_and_mode_are_kept(repo, encoding, newline):
    bom = "\ufeff" * (encoding == "utf-16-be")
    above, below = (
        f"{bom}# 团队约定\n\n".replace("\n", newline),
        "提交前先跑测试。\n混用的行尾\r\n末尾没有换行",
    )
    repo.write(DOC | {"AGENTS.md": (above + below).encode(encoding)})
    (repo.root / "AGENTS.md").chmod(0o640)
    repo.docs.build()
    data = (repo.root / "AGENTS.md").read_bytes()
    shell = block(data.decode(encoding))
    assert data == (above + shell + 2 * newline + below).encode(encoding)
    assert set(re.findall("\r?\n", shell)) == {newline}
    assert stat.S_IMODE((repo.root / "AGENTS.md").stat().st_mode) == 0o640


def test_it_stays_where_it_was_moved_and_ignores_examples(repo):
    example = f"Markers look like this:\n\n```\n{START}\n```\n\n"
    repo.write(
        DOC | {"AGENTS.md": f"{example}{START}\n- `old/` a.md (A)\n{END}\nAfter.\n"}
    ).docs.build()
    text = repo.text("AGENTS.md")
    assert text.startswith(f"{example}{START}\n\n**Docs map")
    assert text.endswith(f"(Deploying)\n\n{END}\nAfter.\n")


@pytest.mark.parametrize("markers", [[START], [END], [END, START], [START, END, START, END]])
def test_broken_markers_are_an_error_and_no_write(repo, markers):
    text = "\nMine.\n".join(markers)
    assert "AGENTS.md: broken markers" in repo.write(DOC | {"AGENTS.md": text}).error("build")
    assert repo.text("AGENTS.md") == text
    assert repo.first("tuesdays") == "docs/deploy.md#deploying"


@pytest.mark.parametrize("budget", [600, 2000])
def test_titles_and_names_stay_text(repo, budget):
    titles = [END, "see @secrets.md", "` @a.md", "x\\n<!-- y"]
    files = {f"@d`/@{n}.md": f'---\ntitle: "{title}"\n---\n' for n, title in enumerate(titles * 3)}
    repo.write(files | {"docmap.yaml": f"budgets: {{shell: {budget}}}"}).docs.build()
    text = repo.text("AGENTS.md")
    assert text.count("<!--") == text.count("-->") == 2
    assert "@" not in re.sub("`[^`]*`", "", text)
    assert not repo.docs.build().shell_changed


def test_a_symlink_within_the_repo_is_kept(repo):
    repo.write(DOC | {"CLAUDE.md": "Mine.\n"})
    (repo.root / "AGENTS.md").symlink_to("CLAUDE.md")
    repo.docs.build()
    assert (repo.root / "AGENTS.md").is_symlink()
    assert START in repo.text("CLAUDE.md")


@pytest.mark.parametrize("target", ["../outside/a.md", "Makefile", ".git/a.md"])
@pytest.mark.parametrize("by_symlink", [True, False])
def test_a_cloned_repo_cannot_aim_it_elsewhere(repo, tmp_path, target, by_symlink):
    Repo(tmp_path / "outside")
    repo.commit(DOC).write({target: "Mine.\n"})
    if by_symlink:
        (repo.root / "AGENTS.md").symlink_to(target)
    else:
        repo.write({"docmap.yaml": f"shell: {target}"})
    assert "Set `shell:`" in repo.error("build")
    assert repo.text(target) == "Mine.\n"


def test_its_file_can_be_changed_or_switched_off(repo):
    repo.write(DOC | {"docmap.yaml": "shell: off"}).docs.build()
    assert set(repo.files()) == {"docmap.yaml", "docs", "docs/deploy.md"}
    repo.write({"docmap.yaml": "shell: .github/copilot-instructions.md"}).docs.build()
    assert START in repo.text(".github/copilot-instructions.md")


def test_build_reports_layers_untracked_and_unreadable_files(repo):
    repo.commit(DOC).write({"new.md": "# New\n", "bad.md": b"\x89PNG\0\xff\xfe\x80"})
    done = repo.run("build")
    assert [line.split()[0] for line in done.stdout.splitlines()] == [
        "shell",
        "cards",
        "sections",
        "floor",
    ]
    assert "not in the shell until git tracks them: new.md." in done.stderr
    assert "skipped bad.md: not text" in done.stderr
    assert json.loads(repo.run("build", "--json").stdout)["files"] == 3


def test_build_says_when_there_is_nothing_to_map(repo):
    assert "found no docs" in repo.run("build").stderr
    assert repo.write(DOC).run("build").stderr == ""


@pytest.mark.parametrize("folder", ["افزونه\u200cها", "设计\u3000文档"])
def test_a_folder_is_named_as_it_is_spelled(repo, folder):
    assert f"`{folder}/`" in repo.write({f"{folder}/a.md": "# A\n"}).docs.shell().block
