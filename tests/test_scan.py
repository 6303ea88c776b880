"""Which files are mapped, and what is learnt of each."""

import os

import pytest
from conftest import Repo

from docmap import DocmapError

DOC = "# Title\n\nSome text.\n"


def test_kinds(repo):
    kinds = {
        "AGENTS.md": "instructions",
        "pkg/CLAUDE.local.md": "instructions",
        ".github/copilot-instructions.md": "instructions",
        ".cursor/rules/a.mdc": "rule",
        ".claude/rules/deep/b.md": "rule",
        ".github/instructions/c.instructions.md": "rule",
        ".cursorrules": "rule",
        ".clinerules/d.txt": "rule",
        ".agents/skills/e/SKILL.md": "skill",
        ".dsh/skills/f.md": "skill",
        "docs/rules/g.markdown": "doc",
    }
    repo.write(dict.fromkeys([*kinds, ".env", "notes.txt", "._shadow.md"], DOC))
    assert {card.path: card.kind for card in repo.docs.cards()} == kinds


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 发票\ndescription: 开具与红冲\naliases: [报销凭证, fapiao]\n---",
        "\n---\ntitle: 发票\ndescription: >\n  开具与红冲\naliases:\n  - 报销凭证\n  - fapiao\n---",
        "---\ntitle：发票\ndescription：开具与红冲\naliases：报销凭证，fapiao\n---",
        (
            "---\nglobs: *.ts\ntitle: 发票\ndescription: 开具与红冲\naliases:\n\t- 报销凭证\n\t-"
            " fapiao\n---"
        ),
        '+++\ntitle = "发票"\ndescription = "开具与红冲"\naliases = ["报销凭证", "fapiao"]\n+++',
    ],
)
def test_front_matter_as_people_write_it(repo, front):
    repo.write({"a.md": f"{front}\n\n## 流程\n\n月底统一处理。\n", "b.md": DOC})
    card = repo.docs.cards()[0]
    assert (card.title, card.summary, list(card.aliases)) == (
        "发票",
        "开具与红冲",
        ["报销凭证", "fapiao"],
    )
    assert [section.title for section in card.sections if section.level] == ["流程"]
    assert repo.docs.lookup("fapiao").hits[0].path == "a.md"


def test_summary_skips_badges_and_language_switches(repo):
    text = (
        "# Kiln\n\n[![ci](ci.svg)](x)\n\nEnglish | [中文](zh.md)\n\nKiln fires pottery on a"
        " schedule.\n"
    )
    assert repo.write({"a.md": text}).docs.cards()[0].summary == "Kiln fires pottery on a schedule."


@pytest.mark.parametrize("with_git", [True, False])
def test_ignore_rules_are_followed_as_they_change(repo, with_git):
    repo.write({".gitignore": "out/\n*.log\n", "a.md": DOC, "out/b.md": DOC, "logs/x.log": ""})
    if with_git:
        repo.commit()
    assert repo.mapped() == ["a.md"]
    assert repo.write({"logs/new.md": DOC}).mapped() == ["a.md", "logs/new.md"]
    assert repo.write({"logs/.gitignore": "new.md\n"}).mapped() == ["a.md"]
    assert repo.write({".gitignore": ""}).mapped() == ["a.md", "out/b.md"]


def test_gits_other_rules(repo, home):
    repo.commit({"a.md": DOC, "b.md": DOC}).write(
        {"c.md": DOC, "d.md": DOC, ".gitignore": "b.md\n"}
    )
    assert repo.mapped() == ["a.md", "b.md", "c.md", "d.md"]  # a tracked file is not ignored
    assert repo.write({".git/info/exclude": "c.md\n"}).mapped() == ["a.md", "b.md", "d.md"]
    (home / ".config/git").mkdir(parents=True)
    (home / ".config/git/ignore").write_text("d.md\n")
    assert repo.mapped() == ["a.md", "b.md"]


def test_without_the_git_program(repo):
    repo.commit({"a.md": DOC, ".gitignore": "b.md\n"}).write({"b.md": DOC})
    assert "1 files" in repo.run("card", env=os.environ | {"PATH": ""}).stdout


def test_submodules_are_searched_but_stay_out_of_the_shell(repo, tmp_path):
    library = Repo(tmp_path / "library").commit({"walrus.md": "# Walrus\n", ".gitignore": "x.md\n"})
    repo.commit({"a.md": DOC}).git("submodule", "add", library.root, "lib")
    repo.write({"lib/x.md": DOC}).docs.build()
    assert repo.mapped() == ["AGENTS.md", "a.md", "lib/walrus.md"]
    assert "Walrus" not in repo.text("AGENTS.md")


def test_a_worktree_is_its_own_root(repo):
    repo.commit({"a.md": DOC, ".gitignore": "b.md\n"}).git("worktree", "add", "trees/one")
    tree = Repo(repo.root / "trees/one").write({"b.md": DOC, "c.md": DOC})
    assert repo.mapped() == ["a.md"]
    assert "2 files" in tree.run("card").stdout


def test_symlinks_add_nothing_and_leak_nothing(repo, tmp_path):
    Repo(tmp_path / "outside").write({"secret.md": "# Quokka\n"})
    repo.write(
        {"real.md": DOC, ".env": "quokka=1", "hidden.md": "# Quokka\n", ".gitignore": "hidden.md"}
    )
    links = {
        "same.md": "real.md",
        "loop": ".",
        "self.md": "self.md",
        "env.md": ".env",
        "shown.md": "hidden.md",
    }
    for name, target in (links | {"out": "../outside", "out.md": "../outside/secret.md"}).items():
        (repo.root / name).symlink_to(target)
    assert repo.mapped() == ["real.md"]
    assert repo.docs.read("same.md").path == "real.md"
    assert repo.docs.lookup("quokka").status == "none"
    for ref in (
        "env.md",
        ".env",
        "shown.md",
        "out.md",
        "out/secret.md",
        "../outside/secret.md",
        "a\0b",
    ):
        with pytest.raises(DocmapError, match="not in the map"):
            repo.docs.read(ref)


def test_include_and_exclude(repo):
    repo.write(dict.fromkeys(["a.md", "docs/b.md", "docs/old/c.md", "docs/old/keep.md"], DOC))
    repo.write({"docmap.yaml": "include:\xa0.\\docs\nexclude: [old/, '!keep.md']\n"})
    assert repo.mapped() == ["docs/b.md", "docs/old/keep.md"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("exclud: [a]", "docmap.yaml:1: unknown key 'exclud'. Did you mean 'exclude'?"),
        ("budgets:\n  shel: 900", "docmap.yaml:2: unknown key 'shel'"),
        ("budgets: {shell: 2k}", "'shell' must be a plain number"),
        ("budgets: {lookup: 5}", "'lookup' must be at least 100"),
        ("exclude: [a]\nexclude: [b]", "docmap.yaml:2: 'exclude' appears twice"),
        ("exclude:\n\t- a", "docmap.yaml:2: not valid YAML"),
        ("exclude:\n  - *.md", "quote"),
        ("exclude：a", "ASCII colon"),
        ("exclude: a, b", "one pattern an item"),
        ("exclude: [“private”]", "curly quotes"),
        ("```yaml\nexclude: [a]\n```", "code fence"),
        ("synonyms: [lonely]", "two words or more"),
    ],
)
def test_config_errors_name_their_cause(repo, config, message):
    assert message in repo.write({"docmap.yaml": config, "a.md": DOC}).error("lookup", "title")


def test_the_root_is_found_from_below(repo):
    repo.write({"docmap.yaml": "", "a.md": DOC, "src/b.md": "# Other\n"})
    assert repo.run("lookup", "other", cwd=repo.root / "src").stdout.startswith("src/b.md#other")
    assert repo.run("-C", "src", "lookup", "other").stdout.startswith("b.md#other")


@pytest.mark.parametrize(
    "config",
    [
        "exclude: ['{root}/docs/private']",
        "include:\n  - docs/**\n  - !docs/private/",
        "include: [., '!private']",
    ],
)
def test_patterns_as_people_mean_them(repo, config):
    repo.write(
        {"docs/a.md": DOC, "docs/private/b.md": DOC, "docmap.yaml": config.format(root=repo.root)}
    )
    assert repo.mapped() == ["docs/a.md"]


@pytest.mark.parametrize("value", ["\n  a/\n  b/", "\n  -a/", " |\n  a/\n  b/", " a/ b/"])
def test_a_list_typed_without_its_dashes_is_refused(repo, value):
    assert "must be a list" in repo.write({"docmap.yaml": f"exclude:{value}"}).error("build")


def test_personal_ignores_hold_when_git_refuses_the_repo(repo):
    repo.commit({"a.md": DOC}).write(
        {"secret.md": DOC, ".git/info/exclude": "secret.md", ".git/HEAD": ""}
    )
    assert repo.mapped() == ["a.md"]


def test_prose_between_two_rules_is_not_front_matter(repo):
    text = "---\nNote: a draft\n\n# Real\n\nThe tapir runs nightly.\n\n---\n"
    assert repo.write({"a.md": text}).first("tapir") == "a.md#real"
