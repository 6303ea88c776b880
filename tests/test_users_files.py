"""What users own survives docmap, and docmap's block survives their tools."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from conftest import JS, needs_node

RULES = "# Rules\n\nBe kind.\n"
TITLES = [
    "Deploying to the *staging* cluster, and then to production on a Tuesday",
    "snake_case_names & <tags> [in] `code`",
    "1. First steps + more - less",
    "部署、回滚 与 #hash",
]
DOCS = {f"docs/part_{n % 2}/d{n}.md": f"# {title}\n" for n, title in enumerate(TITLES)}
CHINESE_DOCS = {f"docs/d{n}.md": f"# 第{n}份很长的部署与回滚说明 API_v{n}\n" for n in range(9)}
PRETTIER = ["node", JS / "node_modules/prettier/bin/prettier.cjs", "--write"]
MDFORMAT = [sys.executable, "-m", "mdformat"]


@pytest.mark.parametrize(
    "formatter",
    [
        MDFORMAT,
        [*MDFORMAT, "--wrap", "40", "--number"],
        [*MDFORMAT, "--wrap", "no", "--end-of-line", "crlf"],
        pytest.param(PRETTIER, marks=needs_node),
        pytest.param([*PRETTIER, "--prose-wrap=always", "--print-width=40"], marks=needs_node),
        pytest.param([*PRETTIER, "--prose-wrap=never", "--tab-width=4"], marks=needs_node),
    ],
    ids=range(6),
)
@pytest.mark.parametrize("docs", [DOCS, CHINESE_DOCS], ids=["English", "Chinese"])
def test_a_formatter_and_check_pass_together(repo, formatter, docs):
    repo.write(docs | {"AGENTS.md": "# Rules\n\n* Be kind.\n"}).docs.build()
    subprocess.run([*formatter, "AGENTS.md"], cwd=repo.root, check=True, capture_output=True)
    assert "* Be kind" not in (formatted := repo.text("AGENTS.md"))
    repo.run("check")
    assert repo.docs.build().warnings == []
    assert repo.text("AGENTS.md") == formatted
    assert repo.write({"docs/new.md": "# Walrus\n"}).docs.build().warnings == []
    assert "Walrus" in repo.text("AGENTS.md")


def test_a_hard_link_stays_one(repo):
    repo.write(DOCS | {"AGENTS.md": RULES})
    os.link(repo.root / "AGENTS.md", repo.root / "CLAUDE.md")
    assert repo.docs.build().warnings == []
    assert "docmap:start" in repo.text("CLAUDE.md")
    assert (repo.root / "AGENTS.md").samefile(repo.root / "CLAUDE.md")


# As Linux stores it: a version, then user::rw-, user:1234:rw-, group::r--, mask::rw-, other::---
ACL = bytes.fromhex(
    "02000000 01000600ffffffff 02000600d2040000 04000400ffffffff 10000600ffffffff 20000000ffffffff"
)


@pytest.mark.parametrize(("name", "value"), [("user.tag", b"x"), ("system.posix_acl_access", ACL)])
def test_acls_and_extended_attributes_survive(repo, name, value):
    file = repo.write(DOCS | {"AGENTS.md": RULES}).root / "AGENTS.md"
    try:
        os.setxattr(file, name, value)
    except AttributeError, OSError:
        pytest.skip("this file system has none")
    assert repo.docs.build().shell_changed
    assert os.getxattr(file, name) == value


@pytest.mark.parametrize(
    "typed", [f"{start}Never deploy on Fridays." for start in ("", "- ", "  ", "- `bin/` ")]
)
def test_text_typed_into_the_block_is_kept_and_named(repo, typed):
    repo.write(DOCS).docs.build()
    end = "<!-- docmap:end -->"
    repo.write({"AGENTS.md": repo.text("AGENTS.md").replace(f"\n{end}", f"{typed}\n{end}")})
    assert "typed into it" in repo.run("check", status=1).stdout
    assert "Never deploy on Fridays" in repo.run("build").stderr
    assert typed in repo.text("AGENTS.md").partition(end)[2]
    repo.run("check")


@pytest.mark.parametrize("command", [["init"], ["init", "--remove"]], ids=" ".join)
def test_init_too_says_what_it_drops_from_the_block(repo, command):
    repo.write(DOCS).run("init")
    repo.write({"AGENTS.md": repo.text("AGENTS.md").replace("d0.md", "careful, d0.md")})
    assert "careful" in repo.run(*command).stdout


def test_a_block_in_a_former_shell_file_is_named(repo):
    repo.write(DOCS | {"docmap.yaml": "shell: CLAUDE.md"}).docs.build()
    repo.write({"docmap.yaml": "include: [docs/]"})
    assert repo.docs.build().shell_path == "CLAUDE.md"
    repo.write({"docmap.yaml": "include: [docs/]\nshell: AGENTS.md"})
    assert "CLAUDE.md holds a docmap block" in repo.run("build").stderr
    assert "no longer refreshed" in repo.run("check").stdout


@pytest.mark.parametrize("text", ["# Rules\n\n```sh\nmake test\n", "~~~\nmake", "<!-- note\n"])
def test_init_after_an_unclosed_fence(repo, text):
    before = repo.write(DOCS | {"CLAUDE.md": text, "AGENTS.md": text}).files()
    repo.run("init", "--agent", "claude")
    wired = repo.files()
    assert "AGENTS.md" in repo.run("floor", "--agent", "claude").stdout
    repo.run("init", "--agent", "claude")
    assert repo.files() == wired
    repo.run("init", "--remove")
    assert repo.files() == before


HOSTILE = {
    "a.md": "# Walrus \x1b]0;x\x07\n\nwalrus \x1b[2J\u202e\n\n::error::x\n\n[x](go\x1bne.md)\n",
    "::warning::b,%0A.md": "# Puffin ##[error]x\n\n[x](gone.md)\n",
    "gates/a.yaml": '- {query: "walrus \\e[2J\\0", absent: true}\n',
    "docmap.yaml": "shell: false",
}
COMMANDS = [["lookup", "walrus"], ["read", "a.md"], ["card"], ["card", "a.md"], ["check"], ["gate"]]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_control_characters_stay_text_in_a_terminal(repo, command):
    ours, theirs = os.openpty()
    repo.write(HOSTILE).start(*command, stdout=theirs, stderr=theirs).wait()
    shown = os.read(ours, 10_000).decode()
    assert "a.md" in shown or "alrus" in shown
    assert not {"\x1b", "\x07", "\u202e", "\0"} & set(shown)


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_only_our_own_annotations_reach_github_actions(repo, command):
    process = repo.write(HOSTILE).start(*command, env=os.environ | {"GITHUB_ACTIONS": "true"})
    printed = "".join(process.communicate())
    assert printed and "##[" not in printed
    for line in printed.splitlines():
        assert line.startswith("::error file=") or not line.lstrip().startswith("::")


def test_junit_stays_well_formed(repo, tmp_path):
    repo.write(HOSTILE).run("gate", "--junit", tmp_path / "out.xml", status=1)
    assert "walrus" in ElementTree.parse(tmp_path / "out.xml").find(".//failure/..").get("name")
