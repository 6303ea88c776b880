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
    assert "billing.md" in shell
    assert "case" not in shell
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


def large_site():
    english = "The service reads this when it starts, and you can change it at any time. " * 12
    texts = {
        "en": english,
        "zh": "服务启动时读取这些内容，随时可以修改。" * 9,
        "de": "Über größere Änderungen",
    }
    files = {
        f"docs/{language}/{folder}/{folder}-topic-{n}.md": f"# Topic {n}\n\n{text}\n"
        for language, text in texts.items()
        for folder in ("guide", "ops")
        for n in range(40)
    }
    return files | {
        "README.md": "# Shop\n",
        "docs/en/guide/config.md": f"# Every setting there is\n\n{english}",
        "docs/en/ops/README.md": "# Running it in production\n",
        "mkdocs.yml": "nav:\n- For customers:\n"
        + "".join(f"  - en/guide/guide-topic-{n}.md\n" for n in range(40)),
        "website/versioned_docs/version-1/a.md": "# Old\n",
        "server/AGENTS.md": "Server rules.\n",
        ".agent/skills/smoke-test/SKILL.md": "---\nname: smoke-test\n---\n",
        **{f"packages/pkg{n}/README.md": f"# pkg{n}\n" for n in range(30)},
    }


def test_a_large_site_leads_with_its_source_and_says_what_folders_are_for(repo):
    lines = [
        line for line in repo.write(large_site()).docs.shell().block.split("\n") if line[:2] == "- "
    ]
    assert lines[0].startswith("- `docs/en/guide/` For customers: config.md")
    assert lines[1].startswith("- `docs/en/ops/` Running it in production: ")
    [copies] = [line for line in lines if re.search("docs/(zh|de)|versioned", line)]
    assert "translations of `docs/en/` and old versions" in copies
    text = "\n".join(lines)
    assert "AGENTS.md: server/" in text
    assert "smoke-test/" in text
    assert "pkg1" not in text


def test_every_name_in_it_opens(repo, shared_clinic):
    for one in (repo.write(large_site()), shared_clinic):
        for folder, listed in re.findall(r"(?m)^- `(.*?)` (?:.*?: )?(.*)", one.docs.shell().block):
            for name, title in re.findall(r"([\w./-]+(?:\.mdc?|/))(?: \((.*?)\))?", listed):
                path = (folder + name).removeprefix("./")
                for typed in filter(None, (path, name, title)):
                    assert one.docs.card(typed).path.startswith(path.rstrip("/"))
                    assert one.docs.read(typed).text
    assert repo.run("read", "Running it in production").stdout.startswith("# Running")
    assert repo.docs.card("For customers").path == "docs/en/guide"
    assert "docs/en/guide/guide-topic-1.md" in repo.error("read", "Topic 1")


def test_what_is_pinned_always_appears(repo):
    pins = (
        "budgets: {shell: 700}\npinned:\n- {path: docs/zh/ops/ops-topic-7.md, when: 'on call @you'}"
        "\n- packages/pkg3\n"
    )
    repo.commit(large_site() | {"docmap.yaml": pins}).run("build")
    shell = block(repo.text("AGENTS.md"))
    assert "- `docs/zh/ops/` on call ＠you: ops-topic-7.md\n- `packages/pkg3/`" in shell
    assert len(shell) <= 700
    repo.run("check")
    repo.git("rm", "-r", "packages/pkg3")
    assert "pins packages/pkg3, but" in repo.run("check", status=1).stdout
    assert "needs a `path`" in repo.write({"docmap.yaml": "pinned: [{when: x}]"}).error("build")


def test_a_line_with_a_purpose_and_a_title_stays_true(repo):
    guide = {"docs/README.md": "# How to use it\n", "docs/install.md": "# Getting going\n"}
    repo.commit(guide).run("build")
    assert "lacks the latest docs" in repo.commit(DOC).run("check").stdout
    assert repo.run("read", "./").stdout == repo.run("card", "--budget", "1500").stdout
